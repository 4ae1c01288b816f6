run: python3 bot.py
params:
  swing: {value: 0.25, min: 0, max: 1}
