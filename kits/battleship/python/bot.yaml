run: python3 bot.py
params:
  spacing: {value: 2, min: 1, max: 5, int: true}
