// Package rocket is car soccer, from one against one to three against three,
// on the Rocket League physics of package physics.
//
// A bot gets a [View] every few ticks, and answers with a [physics.Input] that
// its car holds until the next. [View.Predict] says where the ball will go.
// A scenario can take the place of the first kickoff, which makes a drill.
package rocket
