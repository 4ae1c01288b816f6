run: python3 bot.py
params:
  spare_nights: {value: 10, min: 0, max: 40}
