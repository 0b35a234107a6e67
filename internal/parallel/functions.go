package parallel

import "github.com/llc-spirv/llcspirv/ir"

// Functions runs a job, as [Each] does, for each function of m that has a body.
func Functions(m *ir.Module, newWorker func() func(f *ir.Function) error) error {
	functions, size := m.Functions, 0
	for _, f := range functions {
		size += f.NumValues()
	}
	return Each(len(functions), size, func() func(int) error {
		job := newWorker()
		return func(i int) error {
			if functions[i].IsDeclaration() {
				return nil
			}
			return job(functions[i])
		}
	})
}
