; Python's lists, changed in place. An index counts from 0, and has been checked by whoever passes it.

; The index that a value names in a list of this length, or -1. Scripts check the usual case themselves first.
define i64 @find_index(ptr %sprite, double %number, ptr %object, i64 %length) {
  %values = alloca [3 x {double, ptr}]
  %known = fcmp ord double %number, 0.0
  br i1 %known, label %check, label %look, !prof !0
look:
  %found = call double @number_or_nan(double %number, ptr %object)
  %counts = fcmp ord double %found, 0.0
  %is_number = icmp eq ptr %object, null
  %is_empty = icmp eq ptr %object, $empty
  %plain = or i1 %is_number, %is_empty
  %settled = or i1 %counts, %plain
  br i1 %settled, label %check, label %ask
ask:
  %count = sitofp i64 %length to double
  %first = call {double, ptr} @pair(double $nan, ptr %sprite)
  %second = call {double, ptr} @pair(double %number, ptr %object)
  %third = call {double, ptr} @pair(double %count, ptr null)
  %second_place = getelementptr {double, ptr}, ptr %values, i64 1
  %third_place = getelementptr {double, ptr}, ptr %values, i64 2
  store {double, ptr} %first, ptr %values
  store {double, ptr} %second, ptr %second_place
  store {double, ptr} %third, ptr %third_place
  %result = call {double, ptr} @call_python(ptr $position_in, ptr %values, i64 3)
  %answer = extractvalue {double, ptr} %result, 0
  br label %check
check:
  %position = phi double [%number, %0], [%found, %look], [%answer, %ask]
  %whole = call i64 @llvm.fptosi.sat.i64.f64(double %position)
  %index = sub i64 %whole, 1
  %inside = icmp ult i64 %index, %length
  %checked = select i1 %inside, i64 %index, i64 -1
  ret i64 %checked
}

define ptr @unusual_item(ptr %sprite, ptr %list, double %number, ptr %object) {
  %length = call i64 @size_of(ptr %list)
  %index = call i64 @find_index(ptr %sprite, double %number, ptr %object, i64 %length)
  %inside = icmp sge i64 %index, 0
  br i1 %inside, label %read, label %outside
read:
  %place = call ptr @place_in(ptr %list, i64 %index)
  %item = load ptr, ptr %place
  ret ptr %item
outside:
  ret ptr $empty
}

define void @unusual_replace(ptr %sprite, ptr %list, double %at, ptr %at_object, double %number, ptr %object) {
  %length = call i64 @size_of(ptr %list)
  %index = call i64 @find_index(ptr %sprite, double %at, ptr %at_object, i64 %length)
  %inside = icmp sge i64 %index, 0
  br i1 %inside, label %write, label %done
write:
  %place = call ptr @place_in(ptr %list, i64 %index)
  call void @swap(ptr %place, double %number, ptr %object)
  br label %done
done:
  ret void
}

define void @add_to(double %number, ptr %object, ptr %list) {
  %length = call i64 @size_of(ptr %list)
  %allowed = icmp ult i64 %length, $list_limit
  br i1 %allowed, label %look, label %done, !prof !0
look:
  %room = call i64 @room_in(ptr %list)
  %fits = icmp slt i64 %length, %room
  %is_object = icmp ne ptr %object, null
  %shared = and i1 %fits, %is_object
  br i1 %shared, label %share, label %make
share:
  call void @hold(ptr %object)
  br label %write
make:
  %made = call ptr @box(double %number, ptr %object)
  br i1 %fits, label %write, label %grow, !prof !0
write:
  %item = phi ptr [%object, %share], [%made, %make]
  call void @put_last(ptr %list, i64 %length, ptr %item)
  br label %done
grow:
  %status = call i32 @PyList_Append(ptr %list, ptr %made)
  call void @after_growing(i32 %status, ptr %made)
  br label %done
done:
  ret void
}

; For a list that has room. It takes over the reference.
define void @put_last(ptr %list, i64 %length, ptr %item) alwaysinline {
  %place = call ptr @place_in(ptr %list, i64 %length)
  store ptr %item, ptr %place
  %longer = add i64 %length, 1
  call void @set_size(ptr %list, i64 %longer)
  ret void
}

define void @after_growing(i32 %status, ptr %item) {
  call void @release(ptr %item)
  %grown = icmp eq i32 %status, 0
  br i1 %grown, label %done, label %failure
failure:
  call void @fail()
  br label %done
done:
  ret void
}

define void @set_size(ptr %list, i64 %size) alwaysinline {
  %field = getelementptr i8, ptr %list, i64 16
  store i64 %size, ptr %field
  ret void
}

; Work that grows with the list burns fuel to match, so that a loop of it still gives way in time.
define void @burn(i64 %cost) alwaysinline {
  %fuel = load i64, ptr $fuel
  %left = sub i64 %fuel, %cost
  store i64 %left, ptr $fuel
  ret void
}

; The list keeps its room, since it is usually filled again.
define void @delete_all_of(ptr %list) {
  %length = call i64 @size_of(ptr %list)
  %items = call ptr @place_in(ptr %list, i64 0)
  call void @set_size(ptr %list, i64 0)
  call void @release_all(ptr %items, i64 %length)
  ret void
}

define void @delete_at(ptr %list, i64 %index) {
  %length = call i64 @size_of(ptr %list)
  %shorter = sub i64 %length, 1
  %place = call ptr @place_in(ptr %list, i64 %index)
  %item = load ptr, ptr %place
  %after = getelementptr ptr, ptr %place, i64 1
  %moved = sub i64 %shorter, %index
  %was_last = icmp eq i64 %moved, 0
  br i1 %was_last, label %shorten, label %close_up
close_up:
  %bytes = mul i64 %moved, 8
  call void @llvm.memmove.p0.p0.i64(ptr %place, ptr %after, i64 %bytes, i1 false)
  call void @burn(i64 %moved)
  br label %shorten
shorten:
  call void @set_size(ptr %list, i64 %shorter)
  call void @release(ptr %item)
  ret void
}

define void @delete_of(ptr %sprite, double %number, ptr %object, ptr %list) {
  %unknown = fcmp uno double %number, 0.0
  %is_object = icmp ne ptr %object, null
  %may_be_word = and i1 %unknown, %is_object
  br i1 %may_be_word, label %word, label %one
word:
  %same = call i32 @PyObject_RichCompareBool(ptr %object, ptr $all, i32 2)
  %everything = icmp eq i32 %same, 1
  br i1 %everything, label %clear, label %one
clear:
  call void @delete_all_of(ptr %list)
  br label %done
one:
  %length = call i64 @size_of(ptr %list)
  %index = call i64 @find_index(ptr %sprite, double %number, ptr %object, i64 %length)
  %inside = icmp sge i64 %index, 0
  br i1 %inside, label %delete, label %done
delete:
  call void @delete_at(ptr %list, i64 %index)
  br label %done
done:
  ret void
}

define void @insert_at(ptr %sprite, double %number, ptr %object, double %at, ptr %at_object, ptr %list) {
  %length = call i64 @size_of(ptr %list)
  %longer = add i64 %length, 1
  %index = call i64 @find_index(ptr %sprite, double %at, ptr %at_object, i64 %longer)
  %allowed = icmp ult i64 %index, $list_limit
  br i1 %allowed, label %insert, label %done
insert:
  %item = call ptr @box(double %number, ptr %object)
  %status = call i32 @PyList_Insert(ptr %list, i64 %index, ptr %item)
  call void @after_growing(i32 %status, ptr %item)
  %moved = sub i64 %length, %index
  call void @burn(i64 %moved)
  %size = call i64 @size_of(ptr %list)
  %too_long = icmp ugt i64 %size, $list_limit
  br i1 %too_long, label %trim, label %done
trim:
  %last = sub i64 %size, 1
  call void @delete_at(ptr %list, i64 %last)
  br label %done
done:
  ret void
}

define double @item_number(double %given, ptr %object, ptr %list) {
  %number = call double @number_or_nan(double %given, ptr %object)
  %length = call i64 @size_of(ptr %list)
  %items = call ptr @place_in(ptr %list, i64 0)
  %digest = call i32 @word_digest(double %number, ptr %object)
  %is_word = icmp sge i32 %digest, 0
  br label %loop
loop:
  %index = phi i64 [0, %0], [%next, %skip]
  %next = add i64 %index, 1
  %more = icmp ult i64 %index, %length
  br i1 %more, label %read, label %done
read:
  %place = getelementptr ptr, ptr %items, i64 %index
  %item = load ptr, ptr %place
  br i1 %is_word, label %by_digest, label %by_number
by_digest:
  %item_digest = call i32 @word_digest(double $nan, ptr %item)
  %comparable = icmp sge i32 %item_digest, 0
  %different = icmp ne i32 %item_digest, %digest
  %ruled_out = and i1 %comparable, %different
  br i1 %ruled_out, label %skip, label %by_number
by_number:
  %value = call {double, ptr} @unbox(ptr %item)
  %item_number = extractvalue {double, ptr} %value, 0
  %item_object = extractvalue {double, ptr} %value, 1
  %both_count = fcmp ord double %item_number, %number
  br i1 %both_count, label %quickly, label %slowly
quickly:
  %same_number = fcmp oeq double %item_number, %number
  br i1 %same_number, label %done, label %skip
slowly:
  %equal = call i1 @equals(double %item_number, ptr %item_object, double %number, ptr %object)
  br i1 %equal, label %done, label %skip
skip:
  br label %loop
done:
  %position = phi i64 [0, %loop], [%next, %quickly], [%next, %slowly]
  %cost = shl i64 %index, 2
  call void @burn(i64 %cost)
  %result = uitofp i64 %position to double
  ret double %result
}
