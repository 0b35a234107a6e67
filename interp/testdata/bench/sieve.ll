; Counts the primes below a million: loops, loads and stores. The result is 78498.
@composite = global [1000000 x i8] zeroinitializer

define i32 @main() {
entry:
  br label %candidate
candidate:
  %n = phi i64 [ 2, %entry ], [ %n.next, %next ]
  %count = phi i32 [ 0, %entry ], [ %count.next, %next ]
  %flag.at = getelementptr i8, ptr @composite, i64 %n
  %flag = load i8, ptr %flag.at
  %prime = icmp eq i8 %flag, 0
  br i1 %prime, label %multiple, label %next
multiple:
  %m = phi i64 [ %n, %candidate ], [ %m.next, %mark ]
  %m.next = add i64 %m, %n
  %inside = icmp ult i64 %m.next, 1000000
  br i1 %inside, label %mark, label %next
mark:
  %mark.at = getelementptr i8, ptr @composite, i64 %m.next
  store i8 1, ptr %mark.at
  br label %multiple
next:
  %found = zext i1 %prime to i32
  %count.next = add i32 %count, %found
  %n.next = add i64 %n, 1
  %more = icmp ult i64 %n.next, 1000000
  br i1 %more, label %candidate, label %done
done:
  ret i32 %count.next
}
