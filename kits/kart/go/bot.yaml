build: go build -o bot .
run: ./bot
params:
  fire_range: {value: 20, min: 5, max: 40}
