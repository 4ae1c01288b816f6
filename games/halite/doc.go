// Package halite is an exact engine for Halite III, as played by version 1.2.2
// of the official one.
//
// Players spawn ships on a torus, mine halite from its cells and bring it to
// their shipyard or to dropoffs that they build. All move at once; ships that
// meet on a cell sink; a ship near two enemies is inspired and mines three
// times as much. The fullest bank after 400 to 500 turns wins.
//
// A [Board] answers questions about a match and is what bots see. A [State] is
// a Board that can be stepped, which makes it a model for search. [Game] ties
// them, and the official text protocol, to the rest of scrim.
package halite
