build: go build -o bot .
run: ./bot
params:
  return_at: {value: 700, min: 200, max: 1000, int: true}
