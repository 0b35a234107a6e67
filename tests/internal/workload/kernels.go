package workload

// LargeKernels is the number of [Kernels] that make about 300,000 instructions.
const LargeKernels = 4500

// Kernels has n ordinary kernels of about 70 instructions each, as an optimizing front end
// writes them: a bounds check, a loop over neighbours, vector arithmetic and a call of a helper.
func Kernels() Shape { return Shape{Name: "kernels", write: kernels} }

func kernels(w *writer, n int) {
	for i := range n {
		w.kernel(i)
		w.at(i, filterBody)
		w.at(i, toneCurve)
	}
	w.text(`@weights = internal unnamed_addr GLOBAL constant [5 x float] [float 0.0625, float 0.25, float 0.375, float 0.25, float 0.0625]
declare i32 @llvm.smin.i32(i32, i32)
declare i32 @llvm.smax.i32(i32, i32)
declare float @llvm.sqrt.f32(float)
declare float @llvm.fabs.f32(float)
declare float @llvm.fmuladd.f32(float, float, float)
declare <4 x float> @llvm.fmuladd.v4f32(<4 x float>, <4 x float>, <4 x float>)`)
}

const filterBody = `  %width = load i32, PTR %buf, align 4
  %inside = icmp slt i32 %x0, %width
  br i1 %inside, label %start, label %done
start:
  %last = add nsw i32 %width, -1
  %left = add nsw i32 %x0, -2
  %pixels = getelementptr inbounds i8, PTR %buf, i64 16
  br label %tap
tap:
  %t = phi i32 [ 0, %start ], [ %next, %tap ]
  %sum = phi <4 x float> [ zeroinitializer, %start ], [ %total, %tap ]
  %x = add nsw i32 %left, %t
  %low = call i32 @llvm.smax.i32(i32 %x, i32 0)
  %clamped = call i32 @llvm.smin.i32(i32 %low, i32 %last)
  %index = sext i32 %clamped to i64
  %from = getelementptr inbounds <4 x float>, PTR %pixels, i64 %index
  %pixel = load <4 x float>, PTR %from, align 16
  %at = getelementptr inbounds [5 x float], ptr GLOBAL @weights, i32 0, i32 %t
  %weight = load float, ptr GLOBAL %at, align 4
  %one = insertelement <4 x float> poison, float %weight, i64 0
  %all = shufflevector <4 x float> %one, <4 x float> poison, <4 x i32> zeroinitializer
  %total = call <4 x float> @llvm.fmuladd.v4f32(<4 x float> %pixel, <4 x float> %all, <4 x float> %sum)
  %next = add nuw nsw i32 %t, 1
  %end = icmp eq i32 %next, 5
  br i1 %end, label %grade, label %tap
grade:
  %r = extractelement <4 x float> %total, i64 0
  %g = extractelement <4 x float> %total, i64 1
  %b = extractelement <4 x float> %total, i64 2
  %green = fmul float %g, 0.75
  %yellow = call float @llvm.fmuladd.f32(float %r, float 0.1875, float %green)
  %luma = call float @llvm.fmuladd.f32(float %b, float 0.0625, float %yellow)
  %lit = fcmp ogt float %luma, 0.0
  br i1 %lit, label %scale, label %write
scale:
  %toned = call float @tone$i(float %luma, float $j.0)
  %gain = fdiv float %toned, %luma
  %gain1 = insertelement <4 x float> poison, float %gain, i64 0
  %gain4 = shufflevector <4 x float> %gain1, <4 x float> poison, <4 x i32> zeroinitializer
  %scaled = fmul <4 x float> %total, %gain4
  %kept = shufflevector <4 x float> %scaled, <4 x float> %total, <4 x i32> <i32 0, i32 1, i32 2, i32 7>
  br label %write
write:
  %colour = phi <4 x float> [ %kept, %scale ], [ %total, %grade ]
  %place = add nsw i32 %x0, %width
  %offset = sext i32 %place to i64
  %to = getelementptr inbounds <4 x float>, PTR %pixels, i64 %offset
  store <4 x float> %colour, PTR %to, align 16
  br label %done
done:
  ret void
}`

const toneCurve = `define internal float @tone$i(float %x, float %white) nounwind {
entry:
  %size = call float @llvm.fabs.f32(float %x)
  %dark = fcmp olt float %size, 0.03125
  br i1 %dark, label %toe, label %shoulder
toe:
  %steep = fmul float %x, 4.5
  br label %join
shoulder:
  %square = fmul float %white, %white
  %part = fdiv float %size, %square
  %above = call float @llvm.fmuladd.f32(float %part, float %size, float %size)
  %below = fadd float %size, 1.0
  %ratio = fdiv float %above, %below
  %root = call float @llvm.sqrt.f32(float %ratio)
  br label %join
join:
  %y = phi float [ %steep, %toe ], [ %root, %shoulder ]
  %over = fcmp ogt float %y, 1.0
  %result = select i1 %over, float 1.0, float %y
  ret float %result
}`
