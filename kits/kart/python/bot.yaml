run: python3 bot.py
params:
  fire_range: {value: 20, min: 5, max: 40}
