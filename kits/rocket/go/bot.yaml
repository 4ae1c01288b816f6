build: go build -o bot .
run: ./bot
params:
  swing: {value: 0.25, min: 0, max: 1}
