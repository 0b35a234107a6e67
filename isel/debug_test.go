package isel_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/spirv"
)

// withDebugInfo completes the body of a function with a parameter %x, and metadata that defines the type !10 of its variable !3.
func withDebugInfo(body, metadata string) string {
	return `target triple = "spirv64"
define void @f(i32 %x) !dbg !2 {
` + body + `
  ret void
}
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "/src")
!2 = distinct !DISubprogram(name: "f", file: !1, line: 2, scopeLine: 3, spFlags: DISPFlagDefinition, unit: !0)
!3 = !DILocalVariable(name: "v", scope: !2, file: !1, line: 4, type: !10)
!4 = !DILocation(line: 5, column: 6, scope: !2)
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
` + metadata
}

// describe returns the module's debug instructions, one a line. Strings and numbers are written
// out, and an operand that is another description shows as its opcode and first operand.
func describe(t *testing.T, text string) string {
	result, err := llcspirv.Compile("in.ll", []byte(text), llcspirv.Options{DebugInfo: true})
	require.NoError(t, err)
	assembly, err := spirv.Disassemble(result.Words)
	require.NoError(t, err)
	t.Run("valid", func(t *testing.T) { testenv.Validate(t, result.Bytes()) })

	var lines []string
	shown := map[string]string{}
	for _, match := range regexp.MustCompile(`(%\S+) = (\w+) ?(.*)`).FindAllStringSubmatch(string(assembly), -1) {
		id, op, words := match[1], match[2], strings.Fields(match[3])
		switch op {
		case "OpString", "OpConstant":
			shown[id] = words[len(words)-1]
		case "OpExtInst":
			name, operands := strings.TrimPrefix(words[2], "Debug"), words[3:]
			for i, operand := range operands {
				operands[i] = shown[operand]
			}
			lines = append(lines, strings.Join(append([]string{name}, operands...), " "))
			shown[id] = name
			if len(operands) > 0 && strings.HasPrefix(operands[0], `"`) {
				shown[id] += ":" + strings.Trim(operands[0], `"`)
			}
		default:
			shown[id] = op
		}
	}
	return strings.Join(lines, "\n")
}

const valueOfX = "#dbg_value(i32 %x, !3, !DIExpression(), !4)"

func TestDebugInfo(t *testing.T) {
	const intTypedef = `!10 = !DIDerivedType(tag: DW_TAG_typedef, name: "count", baseType: !5)`
	for _, c := range []struct {
		name, body, metadata string
		want                 []string
	}{
		{"function and variable", "%p = alloca i32\n#dbg_declare(ptr %p, !3, !DIExpression(), !4)", intTypedef, []string{
			`CompilationUnit 100 4 Source:/src/k.cl 3`,
			`Function "f" TypeFunction Source:/src/k.cl 2 0 CompilationUnit "f" 8 3`,
			`TypeBasic "int" 32 4 0`,
			`Typedef "count" TypeBasic:int`,
			`LocalVariable "v" Typedef:count Source:/src/k.cl 4 0 Function:f 0`,
			"FunctionDefinition Function:f OpFunction\nScope Function:f\nLine Source:/src/k.cl 5 5 6 6\nDeclare LocalVariable:v OpVariable Expression",
		}},
		{"inlined block", "#dbg_value(i32 7, !3, !DIExpression(DW_OP_LLVM_fragment, 0, 32), !12)", intTypedef + `
			!11 = distinct !DILexicalBlock(scope: !2, file: !1, line: 8, column: 9)
			!12 = !DILocation(line: 8, scope: !11, inlinedAt: !4)`, []string{
			`LexicalBlock Source:/src/k.cl 8 9 Function:f`, `InlinedAt 5 Function:f`, `Scope LexicalBlock InlinedAt`,
			`Operation 9 0 32`, `Value LocalVariable:v 7 Expression`,
		}},
		{"list", valueOfX, `
			!10 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !11, dwarfAddressSpace: 1)
			!11 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "list", size: 128, elements: !{!12})
			!12 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !11, baseType: !10, size: 64, offset: 64)`, []string{
			"TypeComposite \"list\" 1 Source:/src/k.cl 0 0 CompilationUnit \"\" 0 16\nTypePointer TypeComposite:list 5 0",
			`TypeMember "next" TypePointer Source:/src/k.cl 0 0 64 64 0`,
			"\"\" 128 0 TypeMember:next\nTypePointer TypeComposite:list 5 0\nLocalVariable",
		}},
		{"enumeration named by a typedef", valueOfX, `
			!10 = !DIDerivedType(tag: DW_TAG_typedef, name: "side", baseType: !11)
			!11 = !DICompositeType(tag: DW_TAG_enumeration_type, baseType: !5, size: 32, elements: !{!DIEnumerator(name: "left", value: -1)})`,
			[]string{`TypeEnum "side" TypeBasic:int Source:/src/k.cl 0 0 CompilationUnit 32 0 4294967295 "left"`}},
		{"vectors", valueOfX, `
			!10 = !DICompositeType(tag: DW_TAG_array_type, baseType: !11, flags: DIFlagVector, elements: !{!DISubrange(count: 8)})
			!11 = !DICompositeType(tag: DW_TAG_array_type, baseType: !5, flags: DIFlagVector, elements: !{!DISubrange(count: 3)})`,
			[]string{"TypeVector TypeBasic:int 3\nTypeArray TypeVector 8"}},
		{"type that is its own base", valueOfX, `!10 = distinct !DIDerivedType(tag: DW_TAG_const_type, baseType: !10)`,
			[]string{"TypeQualifier TypeBasic:void 0"}},
		{"value that does not dominate", "br i1 undef, label %a, label %b\na: %y = add i32 %x, 1\nbr label %b\nb: #dbg_value(i32 %y, !3, !DIExpression(), !4)",
			intTypedef, []string{"Value LocalVariable:v OpUndef"}},
		{"operator that the set lacks", "#dbg_value(i32 %x, !3, !DIExpression(DW_OP_not, DW_OP_stack_value), !4)",
			intTypedef, []string{"Value LocalVariable:v OpUndef"}},
		{"constant that needs a capability", "#dbg_value(double 1.0, !3, !DIExpression(), !4)", intTypedef, []string{"Value LocalVariable:v OpUndef"}},
		{"global", "", intTypedef + `
			@g = addrspace(1) global i32 0, !dbg !11
			!11 = !DIGlobalVariableExpression(var: !12, expr: !DIExpression())
			!12 = distinct !DIGlobalVariable(name: "g", scope: !0, file: !1, line: 1, type: !5, isLocal: true)`,
			[]string{`GlobalVariable "g" TypeBasic:int Source:/src/k.cl 1 0 CompilationUnit "g" OpVariable 12`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := describe(t, withDebugInfo(c.body, c.metadata))
			for _, want := range c.want {
				assert.Contains(t, got, want)
			}
		})
	}
}

func TestLongChainOfDebugTypes(t *testing.T) {
	var chain strings.Builder
	for i := 10; i < 100_000; i++ {
		fmt.Fprintf(&chain, "!%d = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !%d)\n", i, i+1)
	}
	assert.Contains(t, describe(t, withDebugInfo(valueOfX, chain.String()+"!100000 = !{}")), `LocalVariable "v" TypePointer`)
}

func TestNoDebugInfoToPassOn(t *testing.T) {
	assert.Empty(t, describe(t, "target triple = \"spirv64\"\ndefine void @f() { ret void }"))
}
