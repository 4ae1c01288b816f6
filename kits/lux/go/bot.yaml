build: go build -o bot .
run: ./bot
params:
  spare_nights: {value: 10, min: 0, max: 40}
