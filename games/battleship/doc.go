// Package battleship is an engine for Battleship as the battle.codes tournament
// of 2016 played it, and for the classic game and other variants.
//
// Each player hides a fleet on a square board. They take turns to fire at one
// cell, and are told whether that missed, hit or sank a ship. The first to sink
// the whole enemy fleet wins.
//
// A bot gets a [View], which holds the rules and its own shots and nothing else.
package battleship
