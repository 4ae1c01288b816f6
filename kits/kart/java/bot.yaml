build: javac -d out Bot.java Json.java
run: java -cp out Bot
params:
  fire_range: {value: 20, min: 5, max: 40}
