package battleship

import "bytes"

// AppendPublicScene leaves out the fleets.
func (*State) AppendPublicScene(text, scene []byte) []byte {
	before, _, found := bytes.Cut(scene, []byte(`,"fleets":`))
	if text = append(text, before...); found {
		text = append(text, '}')
	}
	return text
}

// Opens returns the seat that fires first.
func (s *State) Opens() int { return s.shooter }
