; Recursion with an alloca in each call, as unoptimized code has. The result is 832040.
define i32 @fibonacci(i32 %argument) {
entry:
  %home = alloca i32
  store i32 %argument, ptr %home
  %n = load i32, ptr %home
  %small = icmp ult i32 %n, 2
  br i1 %small, label %base, label %step
base:
  ret i32 %n
step:
  %n1 = sub i32 %n, 1
  %n2 = sub i32 %n, 2
  %a = call i32 @fibonacci(i32 %n1)
  %b = call i32 @fibonacci(i32 %n2)
  %sum = add i32 %a, %b
  ret i32 %sum
}

define i32 @main() {
  %r = call i32 @fibonacci(i32 30)
  ret i32 %r
}
