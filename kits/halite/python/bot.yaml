run: python3 MyBot.py
params:
  return_at: {value: 700, min: 200, max: 1000, int: true}
