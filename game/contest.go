package game

// Secretive is a [State] whose scenes show what a player may not know.
type Secretive interface {
	// AppendPublicScene appends a scene without that. It does not use its receiver, which may be nil.
	AppendPublicScene(text, scene []byte) []byte
}

// Opener is a [State] in which the seed picks a seat to move first.
type Opener interface {
	// Opens returns that seat, before the first turn.
	Opens() int
}

// Sided is a [State] whose seats, if more than two, play in sides and not each for itself.
type Sided interface {
	Sided()
}
