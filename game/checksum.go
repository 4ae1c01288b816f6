package game

// Checksum folds the numbers of a state into 64 bits. The zero value is ready to use.
// Replays store its results, so the mixing must never change.
type Checksum uint64

// Add folds in values; their order matters.
func (c *Checksum) Add(values ...int) {
	const oddMultiplier = 0x9e3779b97f4a7c15
	sum := uint64(*c)
	for _, value := range values {
		sum = (sum + uint64(value) + 1) * oddMultiplier
		sum ^= sum >> 32
	}
	*c = Checksum(sum)
}
