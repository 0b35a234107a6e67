package randomir

// A kind is one way to write a statement.
type kind struct {
	name     string
	weight   int
	features Features
	write    func(*generator)
}

func kinds() []kind {
	return []kind{
		{"arithmetic", 8, 0, (*generator).arithmetic},
		{"division", 3, 0, (*generator).division},
		{"shift", 4, 0, (*generator).shift},
		{"comparison", 4, 0, (*generator).comparison},
		{"resize", 4, 0, (*generator).intCast},
		{"bitcast", 4, 0, (*generator).bitCast},
		{"integer intrinsic", 8, 0, (*generator).intIntrinsic},
		{"overflow", 2, 0, (*generator).overflow},
		{"float arithmetic", 4, FloatMath, (*generator).floatArithmetic},
		{"float intrinsic", 5, FloatMath, (*generator).floatIntrinsic},
		{"float conversion", 5, FloatMath, (*generator).floatCast},
		{"constrained", 1, Rarities | InexactMath, (*generator).constrained},
		{"select", 3, 0, (*generator).selectStatement},
		{"freeze", 1, 0, (*generator).freeze},
		{"element", 4, 0, (*generator).element},
		{"shuffle", 3, 0, (*generator).shuffle},
		{"reduction", 2, 0, (*generator).reduction},
		{"vector intrinsic", 1, 0, (*generator).vectorIntrinsic},
		{"rare intrinsic", 2, Rarities, (*generator).rareIntrinsic},
		{"aggregate", 4, 0, (*generator).aggregate},
		{"typed memory", 6, 0, (*generator).typedAccess},
		{"punned memory", 5, 0, (*generator).punnedAccess},
		{"punned variable", 3, 0, (*generator).punnedVariable},
		{"late alloca", 1, 0, (*generator).lateAlloca},
		{"memory intrinsic", 3, 0, (*generator).memoryIntrinsic},
		{"masked access", 2, 0, (*generator).maskedAccess},
		{"atomic", 3, Atomics, (*generator).atomic},
		{"pointer", 2, PointerFlow, (*generator).pointer},
		{"pointer as data", 2, Addresses, (*generator).pointerAsData},
		{"pointer vector", 2, Addresses, (*generator).pointerVector},
		{"address table", 1, Addresses | Globals, (*generator).addressTable},
		{"linked list", 1, Addresses | Globals, (*generator).linkedList},
		{"call", 3, 0, (*generator).callStatement},
	}
}

func (g *generator) randomStatement() {
	for all := kinds(); ; {
		if k := choose(g, all...); g.has(k.features) && g.IntN(8) < k.weight {
			g.statement(k.name, func() { k.write(g) })
			return
		}
	}
}
