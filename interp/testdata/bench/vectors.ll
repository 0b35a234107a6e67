; Float vectors that settle on a fixed point. The result is 8.
define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi <4 x float> [ zeroinitializer, %entry ], [ %sum, %loop ]
  %half = fmul <4 x float> %x, <float 0.5, float 0.5, float 0.5, float 0.5>
  %sum = fadd <4 x float> %half, <float 1.0, float 2.0, float 3.0, float 4.0>
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2000000
  br i1 %more, label %loop, label %done
done:
  %last = extractelement <4 x float> %sum, i32 3
  %r = fptosi float %last to i32
  ret i32 %r
}
