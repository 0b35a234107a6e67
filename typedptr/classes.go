package typedptr

import "github.com/llc-spirv/llcspirv/ir"

// A class is a set of pointers that have one pointee type. Zero is no class.
//
// The first classes are the module's types themselves: pointers whose pointee is
// settled. The later ones are unknowns, which form a union-find forest.
type class = ir.Type

// An unknown is a class that is not settled yet.
type unknown struct {
	same class // the class that it has been merged into
	// Where the pointee is known to be a pointer, but not to what:
	holds ir.Type // that opaque pointer type
	held  class   // and its class
}

type classes struct {
	*Types
	first    class // the first unknown
	unknowns []unknown
}

// maxPointerDepth cuts off chains of pointers to pointers, which a linked list makes endless.
const maxPointerDepth = 4

func (c *classes) fresh() class {
	c.unknowns = append(c.unknowns, unknown{})
	return c.first + class(len(c.unknowns)-1)
}

// of returns a class of pointers to t.
func (c *classes) of(t ir.Type) class {
	if c.m.Kind(t) != ir.PointerKind {
		return t
	}
	held := c.fresh()
	return c.holding(t, held)
}

// holding returns a class of pointers to pointers of type t and class held.
func (c *classes) holding(t ir.Type, held class) class {
	x := c.fresh()
	c.unknowns[x-c.first] = unknown{holds: t, held: held}
	return x
}

// find returns the root of x, and its record unless it is settled.
func (c *classes) find(x class) (class, *unknown) {
	for x >= c.first {
		u := &c.unknowns[x-c.first]
		if u.same == 0 {
			return x, u
		}
		if u.same >= c.first && c.unknowns[u.same-c.first].same != 0 {
			u.same = c.unknowns[u.same-c.first].same // halve the path
		}
		x = u.same
	}
	return x, nil
}

// merge makes two classes one, as far as their pointees agree.
func (c *classes) merge(x, y class) {
	for x != 0 && y != 0 {
		rootX, a := c.find(x)
		rootY, b := c.find(y)
		if a == nil || b != nil && b.holds == 0 { // let a be the one that knows less
			rootX, rootY, a, b = rootY, rootX, b, a
		}
		switch {
		case rootX == rootY || a == nil:
			return
		case a.holds == 0:
			a.same = rootY
			return
		case b == nil && a.holds == rootY:
			x, y = a.held, ir.I8
		case b != nil && a.holds == b.holds:
			a.same, x, y = rootY, a.held, b.held
		default:
			return
		}
	}
}

// access notes that pointers of class x are used to reach a t. If t is a pointer, held is its class.
func (c *classes) access(x class, t ir.Type, held class) {
	root, u := c.find(x)
	switch {
	case u == nil && root == t:
		c.merge(held, ir.I8)
	case u == nil:
	case u.holds == t:
		c.merge(u.held, held)
	case u.holds != 0:
	case held != 0:
		u.holds, u.held = t, held
	default:
		u.same = t
	}
}

// settle returns the pointee type of a class.
func (c *classes) settle(x class, settled []ir.Type, depth int) ir.Type {
	root, u := c.find(x)
	if u == nil {
		return root
	}
	if known := settled[root-c.first]; known != 0 {
		return known
	}
	pointee := ir.I8
	if u.holds != 0 {
		pointee = u.holds
		if depth < maxPointerDepth {
			settled[root-c.first] = u.holds // ends a cycle
			if held := c.settle(u.held, settled, depth+1); c.m.Info(held).Depth < ir.MaxDepth {
				pointee = c.Pointer(c.m.Info(u.holds).Space, held)
			}
		}
	}
	settled[root-c.first] = pointee
	return pointee
}
