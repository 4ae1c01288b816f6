// Package lux is an exact engine for Lux AI 2021, as played by version 3.1.0 of
// the official one, and the kit for writing its bots in Go.
//
// Two teams gather wood, coal and uranium with workers, and build city tiles,
// which research and make more units. Every 40 turns come 10 of night, when
// cities and units burn fuel or disappear. Most city tiles after 360 turns wins.
//
// A bot gets an [Observation], whose [Board] holds the map, players, cities and
// units; their methods make the [Commands] that it returns. [Board.Clone] gives
// a [State] to step, for looking ahead, and [Rebuild] makes one from the text
// of an observation.
package lux
