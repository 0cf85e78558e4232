package suite

func avaArguments(x *run) ([]string, bool) { return append([]string{"--tap"}, x.Flags...), true }

func newAvaReader(x *run) reader { return eventReader{x} }
