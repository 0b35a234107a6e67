package tests

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/testenv"
)

// TestEveryBuiltinOfTheHeader calls each function that clang's opencl-c.h declares.
func TestEveryBuiltinOfTheHeader(t *testing.T) {
	for name, flags := range map[string][]string{
		"3.0 generic": {"-cl-std=CL3.0"},
		"1.2 named":   {"-cl-std=CL1.2", "-target", "spirv32"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			flags = append(flags, "-w", "-cl-no-stdinc", "-include", "opencl-c.h")
			header := testenv.Run(t, nil, "clang-22", append([]string{"-x", "cl", "-target", "spirv64", "-E", "-P", "-"}, flags...)...)
			compile := func(functions []string) *llcspirv.Result {
				bitcode := compileOpenCL(t, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"+strings.Join(functions, ""), flags...)
				result, err := llcspirv.Compile("builtins.bc", bitcode, llcspirv.Options{Extensions: []string{"all", "-SPV_KHR_untyped_pointers"}})
				require.NoError(t, err)
				assert.Empty(t, regexp.MustCompile(`"\w+" Import`).FindAllString(assembly(t, result), 50))
				return result
			}
			functions := callEveryFunction(string(header))
			require.Greater(t, len(functions), 9000)
			compile(functions)
			// spirv-val rejects two things that OpenCL's extensions define: the types of motion estimation, and a write to a mipmap level.
			unknownToValidator := regexp.MustCompile(`_avc_|write_image\w+\(a0, a1, a2, a3`)
			functions = slices.DeleteFunc(functions, unknownToValidator.MatchString)
			testenv.Validate(t, compile(functions).Bytes())
		})
	}
}

// callEveryFunction writes a function for each declaration of a preprocessed header, which passes its parameters on.
func callEveryFunction(header string) (functions []string) {
	attribute := regexp.MustCompile(`(?s)__attribute__ *\(\((?:[^()]|\([^()]*\))*\)\)`)
	declaration := regexp.MustCompile(`(?m)^\s*(\w[\w ]*?)\s+(\w+)\s*\(([^(){};]*)\);`)
	for _, match := range declaration.FindAllStringSubmatch(attribute.ReplaceAllString(header, ""), -1) {
		result, name := match[1], match[2]
		if name == "printf" {
			continue
		}
		var params, args []string
		for i, param := range strings.Split(match[3], ",") {
			if param = strings.TrimSpace(param); param != "" && param != "void" {
				params, args = append(params, fmt.Sprintf("%s a%d", parameterType(param), i)), append(args, fmt.Sprintf("a%d", i))
			}
		}
		if strings.Contains(name, "clustered") {
			args[len(args)-1] = "4u"
		}
		call := fmt.Sprintf("%s(%s)", name, strings.Join(args, ", "))
		functions = append(functions, fmt.Sprintf("%s f%d(%s) { return %s; }\n", result, len(functions), strings.Join(params, ", "), call))
	}
	return functions
}

var (
	lastWord = regexp.MustCompile(`\w+$`)
	typeWord = regexp.MustCompile(`^(u?(char|short|int|long)\d*|(half|float|double)\d*|bool|\w+_t|memory_order|memory_scope|cl_mem_fence_flags|clk_profiling_info)$`)
)

// parameterType drops a parameter's name, and spells an array as the pointer that it is.
func parameterType(param string) string {
	if element, _, isArray := strings.Cut(param, "["); isArray {
		return "private " + parameterType(element) + "*"
	}
	word := lastWord.FindString(param)
	if typeWord.MatchString(word) && !typeWord.MatchString(lastWord.FindString(strings.TrimSpace(strings.TrimSuffix(param, word)))) {
		return param
	}
	return strings.TrimSuffix(param, word)
}
