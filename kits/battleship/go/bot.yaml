build: go build -o bot .
run: ./bot
params:
  spacing: {value: 2, min: 1, max: 5, int: true}
