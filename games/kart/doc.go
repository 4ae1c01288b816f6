// Package kart is an engine for Open Kart, the real-time battle game of a contest at KTH in 2013.
//
// Two to four karts drive round a square arena with three balloons each. Item
// boxes give shells, which home weakly; a hit costs a balloon, and every other
// hit that a kart lands earns it one. Most balloons after two minutes wins.
//
// The contest's server is lost. This engine follows the published rules and the
// organiser's client; docs/kart.md lists what had to be decided.
//
// A bot gets a [View], which lacks the other karts' orders and the boxes to come.
// [View.ShotHits] and [View.Model] look ahead with the engine itself.
package kart
