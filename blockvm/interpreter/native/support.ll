; The routines that compiled scripts call. Names with a dollar sign are filled in by library.py.
;
; A value in registers is a pair: a double, and a pointer that is null for a number. For text or a boolean the pointer
; is the Python object, and the double is its number if that is known, and otherwise NaN. So any double but NaN can go
; straight into arithmetic and comparisons, and only NaN needs a closer look.
;
; These pointers are borrowed. An object that would die while machine code runs is retired instead, and retired
; objects are freed where no pointer to them can be left: after the variables have been stored, between statements.
;
; A routine that fails sets the failed flag and returns a harmless value. Scripts look at the flag before they act.

; --- References ---

define void @hold(ptr %object) alwaysinline {
  ; An immortal object has a negative count, which must not change.
  %count = load i32, ptr %object
  %mortal = icmp sge i32 %count, 0
  br i1 %mortal, label %raise, label %done
raise:
  %more = add i32 %count, 1
  store i32 %more, ptr %object
  br label %done
done:
  ret void
}

define void @release(ptr %object) alwaysinline {
  %count = load i32, ptr %object
  %shared = icmp sgt i32 %count, 1
  br i1 %shared, label %lower, label %other
other:
  %immortal = icmp slt i32 %count, 0
  br i1 %immortal, label %done, label %last
done:
  ret void
lower:
  %less = sub i32 %count, 1
  store i32 %less, ptr %object
  ret void
last:
  call void @release_last(ptr %object)
  ret void
}

; Nothing borrows a float, since reading one copies it, so it can be used again at once.
define void @release_last(ptr %object) {
  %type = call ptr @type_of(ptr %object)
  %is_float = icmp eq ptr %type, $float
  %list = select i1 %is_float, ptr $spare_floats, ptr $retired
  %length = call i64 @size_of(ptr %list)
  %room = call i64 @room_in(ptr %list)
  %fits = icmp slt i64 %length, %room
  br i1 %fits, label %write, label %full, !prof !0
write:
  call void @put_last(ptr %list, i64 %length, ptr %object)
  ret void
full:
  %is_long = icmp sge i64 %length, $list_limit
  %enough = and i1 %is_float, %is_long
  br i1 %enough, label %free, label %grow
grow:
  %status = call i32 @PyList_Append(ptr %list, ptr %object)
  %kept = icmp eq i32 %status, 0
  br i1 %kept, label %free, label %leak
free:
  call void @Py_DecRef(ptr %object)
  ret void
leak:
  call void @fail()
  ret void
}

define void @release_all(ptr %objects, i64 %count) alwaysinline {
  br label %loop
loop:
  %index = phi i64 [0, %0], [%next, %drop]
  %more = icmp ult i64 %index, %count
  br i1 %more, label %drop, label %done
drop:
  %place = getelementptr ptr, ptr %objects, i64 %index
  %object = load ptr, ptr %place
  call void @release(ptr %object)
  %next = add i64 %index, 1
  br label %loop
done:
  ret void
}

define void @hold_value(ptr %object) alwaysinline {
  %is_number = icmp eq ptr %object, null
  br i1 %is_number, label %done, label %change
change:
  call void @hold(ptr %object)
  br label %done
done:
  ret void
}

define void @release_value(ptr %object) alwaysinline {
  %is_number = icmp eq ptr %object, null
  br i1 %is_number, label %done, label %change
change:
  call void @release(ptr %object)
  br label %done
done:
  ret void
}

; Turns a new text, or the null of a failure, into a borrowed one. Texts burn fuel, so that they are freed soon.
define ptr @borrow_text(ptr %text) {
  %failed = icmp eq ptr %text, null
  br i1 %failed, label %failure, label %success
success:
  %length = call i64 @size_of(ptr %text)
  %fuel = load i64, ptr $fuel
  %by_length = lshr i64 %length, 2
  %cost = add i64 %by_length, 200
  %left = sub i64 %fuel, %cost
  store i64 %left, ptr $fuel
  call void @release(ptr %text)
  ret ptr %text
failure:
  call void @fail()
  ret ptr $empty
}

define void @fail() cold {
  store i1 true, ptr $failed
  store i64 -1, ptr $fuel
  ret void
}

; --- Python objects ---

define ptr @type_of(ptr %object) alwaysinline {
  %field = getelementptr i8, ptr %object, i64 8
  %type = load ptr, ptr %field
  ret ptr %type
}

; The length of a list, a text or an array.
define i64 @size_of(ptr %object) alwaysinline {
  %field = getelementptr i8, ptr %object, i64 16
  %size = load i64, ptr %field
  ret i64 %size
}

; How many items a list has room for.
define i64 @room_in(ptr %list) alwaysinline {
  %field = getelementptr i8, ptr %list, i64 32
  %room = load i64, ptr %field
  ret i64 %room
}

; Where a list or an array keeps an item.
define ptr @place_in(ptr %list, i64 %index) alwaysinline {
  %field = getelementptr i8, ptr %list, i64 24
  %items = load ptr, ptr %field
  %place = getelementptr i64, ptr %items, i64 %index
  ret ptr %place
}

define {double, ptr} @pair(double %number, ptr %object) alwaysinline {
  %half = insertvalue {double, ptr} poison, double %number, 0
  %whole = insertvalue {double, ptr} %half, ptr %object, 1
  ret {double, ptr} %whole
}

define {double, ptr} @unbox(ptr %object) alwaysinline {
  %type_field = getelementptr i8, ptr %object, i64 8
  %type = load ptr, ptr %type_field
  %number_field = getelementptr i8, ptr %object, i64 16
  %stored = load double, ptr %number_field
  %is_float = icmp eq ptr %type, $float
  %is_numeral = icmp eq ptr %type, $numeral
  %has_number = or i1 %is_float, %is_numeral
  %number = select i1 %has_number, double %stored, double $nan
  %pointer = select i1 %is_float, ptr null, ptr %object
  %half = insertvalue {double, ptr} poison, double %number, 0
  %value = insertvalue {double, ptr} %half, ptr %pointer, 1
  ret {double, ptr} %value
}

; A new reference.
define ptr @box(double %number, ptr %object) {
  %is_number = icmp eq ptr %object, null
  br i1 %is_number, label %look, label %share
look:
  %spares = call i64 @size_of(ptr $spare_floats)
  %any = icmp ne i64 %spares, 0
  br i1 %any, label %reuse, label %make, !prof !0
reuse:
  %fewer = sub i64 %spares, 1
  call void @set_size(ptr $spare_floats, i64 %fewer)
  %place = call ptr @place_in(ptr $spare_floats, i64 %fewer)
  %spare = load ptr, ptr %place
  %number_field = getelementptr i8, ptr %spare, i64 16
  store double %number, ptr %number_field
  ret ptr %spare
make:
  %made = call ptr @PyFloat_FromDouble(double %number)
  %failed = icmp eq ptr %made, null
  br i1 %failed, label %failure, label %done
done:
  ret ptr %made
failure:
  call void @fail()
  br label %share
share:
  %shared = phi ptr [%object, %0], [$empty, %failure]
  call void @hold(ptr %shared)
  ret ptr %shared
}

; Stores into a list item or a slot. A float that nobody else holds is changed in place.
define void @store(ptr %place, double %number, ptr %object) alwaysinline {
  %old = load ptr, ptr %place
  %count = load i32, ptr %old
  %type_field = getelementptr i8, ptr %old, i64 8
  %type = load ptr, ptr %type_field
  %alone = icmp eq i32 %count, 1
  %was_float = icmp eq ptr %type, $float
  %is_number = icmp eq ptr %object, null
  %reusable = and i1 %alone, %was_float
  %in_place = and i1 %reusable, %is_number
  br i1 %in_place, label %reuse, label %swap, !prof !0
reuse:
  %number_field = getelementptr i8, ptr %old, i64 16
  store double %number, ptr %number_field
  ret void
swap:
  call void @swap(ptr %place, double %number, ptr %object)
  ret void
}

define void @swap(ptr %place, double %number, ptr %object) {
  %is_number = icmp eq ptr %object, null
  br i1 %is_number, label %make, label %share
make:
  %made = call ptr @box(double %number, ptr null)
  call void @exchange(ptr %place, ptr %made)
  ret void
share:
  call void @store_object(ptr %place, ptr %object)
  ret void
}

define void @store_object(ptr %place, ptr %object) alwaysinline {
  call void @hold(ptr %object)
  call void @exchange(ptr %place, ptr %object)
  ret void
}

define void @exchange(ptr %place, ptr %new) alwaysinline {
  %old = load ptr, ptr %place
  store ptr %new, ptr %place
  call void @release(ptr %old)
  ret void
}

define double @load_float(ptr %place) alwaysinline {
  %object = load ptr, ptr %place
  %type = call ptr @type_of(ptr %object)
  %is_float = icmp eq ptr %type, $float
  br i1 %is_float, label %read, label %convert, !prof !0
read:
  %field = getelementptr i8, ptr %object, i64 16
  %number = load double, ptr %field
  ret double %number
convert:
  %converted = call double @PyFloat_AsDouble(ptr %object) cold
  ret double %converted
}

; Whether an array has room for so many numbers at this offset in bytes.
define i1 @has_room(ptr %array, i64 %offset, i64 %count) alwaysinline {
  %size = call i64 @size_of(ptr %array)
  %index = lshr i64 %offset, 3
  %end = add i64 %index, %count
  %fits = icmp ule i64 %end, %size
  ret i1 %fits
}

; --- Calling Python ---

define {double, ptr} @call_python(ptr %function, ptr %values, i64 %count) {
  %objects = call ptr @box_all(ptr %values, i64 %count)
  %result = call {double, ptr} @call_with_objects(ptr %function, ptr %objects, i64 %count)
  call void @release_all(ptr %objects, i64 %count)
  ret {double, ptr} %result
}

; The objects take the place of the values.
define ptr @box_all(ptr %values, i64 %count) alwaysinline {
  br label %loop
loop:
  %index = phi i64 [0, %0], [%next, %fill]
  %more = icmp ult i64 %index, %count
  br i1 %more, label %fill, label %done
fill:
  %place = getelementptr {double, ptr}, ptr %values, i64 %index
  %value = load {double, ptr}, ptr %place
  %number = extractvalue {double, ptr} %value, 0
  %object = extractvalue {double, ptr} %value, 1
  %boxed = call ptr @box(double %number, ptr %object)
  %slot = getelementptr ptr, ptr %values, i64 %index
  store ptr %boxed, ptr %slot
  %next = add i64 %index, 1
  br label %loop
done:
  ret ptr %values
}

define {double, ptr} @call_with_objects(ptr %function, ptr %objects, i64 %count) {
  %failed_before = load i1, ptr $failed
  br i1 %failed_before, label %failure, label %call
call:
  %result = call ptr @PyObject_Vectorcall(ptr %function, ptr %objects, i64 %count, ptr null)
  %failed = icmp eq ptr %result, null
  br i1 %failed, label %failure, label %success
success:
  ; Python is slow, so a call of it burns the fuel of many blocks.
  %fuel = load i64, ptr $fuel
  %left = sub i64 %fuel, 1000
  store i64 %left, ptr $fuel
  %value = call {double, ptr} @unbox(ptr %result)
  %type = call ptr @type_of(ptr %result)
  %is_text = icmp eq ptr %type, $str
  br i1 %is_text, label %text, label %other
text:
  call ptr @borrow_text(ptr %result)
  ret {double, ptr} %value
other:
  call void @release(ptr %result)
  ret {double, ptr} %value
failure:
  call void @fail()
  ret {double, ptr} {double $nan, ptr $empty}
}

define {double, ptr} @call_with_one(ptr %function, double %number, ptr %object) {
  %values = alloca {double, ptr}
  %value = call {double, ptr} @pair(double %number, ptr %object)
  store {double, ptr} %value, ptr %values
  %result = call {double, ptr} @call_python(ptr %function, ptr %values, i64 1)
  ret {double, ptr} %result
}

define {double, ptr} @call_with_two(ptr %function, ptr %first, ptr %second) {
  %objects = alloca [2 x ptr]
  %second_place = getelementptr ptr, ptr %objects, i64 1
  store ptr %first, ptr %objects
  store ptr %second, ptr %second_place
  %result = call {double, ptr} @call_with_objects(ptr %function, ptr %objects, i64 2)
  ret {double, ptr} %result
}

; For a call during which other scripts may run, or Python may change variables. It tells whether to go on.
define i1 @call_and_pause(ptr nocapture %cells, ptr %function, ptr %values, i64 %count) {
  %objects = call ptr @box_all(ptr %values, i64 %count)
  %context = load {ptr, ptr, i64}, ptr $context
  call void @store_variables(ptr %cells)
  call void @free_retired()
  store i64 $full_tank, ptr $fuel
  call {double, ptr} @call_with_objects(ptr %function, ptr %objects, i64 %count)
  call void @release_all(ptr %objects, i64 %count)
  %failed = load i1, ptr $failed
  br i1 %failed, label %abandon, label %resume
resume:
  store {ptr, ptr, i64} %context, ptr $context
  call void @load_variables(ptr %cells)
  ret i1 true
abandon:
  ; The cells are out of date, so nothing must be stored from them.
  store ptr $no_variables, ptr $context
  ret i1 false
}

define i1 @refuel(ptr nocapture %cells) cold {
  %going_on = call i1 @call_and_pause(ptr %cells, ptr $look_in, ptr null, i64 0)
  ret i1 %going_on
}

define void @free_retired() {
  %count = call i64 @size_of(ptr $retired)
  call void @set_size(ptr $retired, i64 0)
  br label %loop
loop:
  %index = phi i64 [0, %0], [%next, %free]
  %more = icmp ult i64 %index, %count
  br i1 %more, label %free, label %done
free:
  %place = call ptr @place_in(ptr $retired, i64 %index)
  %object = load ptr, ptr %place
  call void @Py_DecRef(ptr %object)
  %next = add i64 %index, 1
  br label %loop
done:
  ret void
}

; --- Entering and leaving ---
; The context is the running block's table of variables, its sprite, and how far down the machine's stack it may go.
; Each row of the table is a cell's offset, what to do (see memory.py), and a variable, or a clone's name for one.

define void @enter(ptr nocapture %cells, ptr %table, ptr %sprite) {
  %here = alloca i8
  %height = ptrtoint ptr %here to i64
  %floor = sub i64 %height, $stack_room
  store ptr %table, ptr $context
  store ptr %sprite, ptr $sprite
  store i64 %floor, ptr $stack_floor
  call void @load_variables(ptr %cells)
  ret void
}

define ptr @leave(ptr nocapture %cells, i32 %outcome) {
  call void @store_variables(ptr %cells)
  call void @free_retired()
  %failed = load i1, ptr $failed
  br i1 %failed, label %raise, label %return
return:
  %returned = icmp eq i32 %outcome, 2
  %result = select i1 %returned, ptr $stopped, ptr $none
  call void @hold(ptr %result)
  ret ptr %result
raise:
  store i1 false, ptr $failed
  ret ptr null
}

define ptr @storage_of({i64, i64, ptr} %row) alwaysinline {
  %flags = extractvalue {i64, i64, ptr} %row, 1
  %named = extractvalue {i64, i64, ptr} %row, 2
  %own_bit = and i64 %flags, $own_flag
  %own = icmp ne i64 %own_bit, 0
  br i1 %own, label %look_up, label %known
known:
  ret ptr %named
look_up:
  %list_bit = and i64 %flags, $list_flag
  %is_list = icmp ne i64 %list_bit, 0
  %offset = select i1 %is_list, i64 $lists_slot, i64 $variables_slot
  %sprite = load ptr, ptr $sprite
  %slot = getelementptr i8, ptr %sprite, i64 %offset
  %by_name = load ptr, ptr %slot
  %found = call ptr @PyDict_GetItem(ptr %by_name, ptr %named)
  ret ptr %found
}

define void @load_variables(ptr nocapture %cells) {
  %table = load ptr, ptr $context
  br label %loop
loop:
  %at = phi ptr [%table, %0], [%next, %variable], [%next, %list]
  %row = load {i64, i64, ptr}, ptr %at
  %next = getelementptr {i64, i64, ptr}, ptr %at, i64 1
  %offset = extractvalue {i64, i64, ptr} %row, 0
  %ended = icmp slt i64 %offset, 0
  br i1 %ended, label %done, label %fetch
fetch:
  %cell = getelementptr i8, ptr %cells, i64 %offset
  %storage = call ptr @storage_of({i64, i64, ptr} %row)
  %flags = extractvalue {i64, i64, ptr} %row, 1
  %list_bit = and i64 %flags, $list_flag
  %is_list = icmp ne i64 %list_bit, 0
  br i1 %is_list, label %list, label %variable
list:
  store ptr %storage, ptr %cell
  br label %loop
variable:
  %slot = getelementptr i8, ptr %storage, i64 $value_slot
  %object = load ptr, ptr %slot
  %value = call {double, ptr} @unbox(ptr %object)
  store {double, ptr} %value, ptr %cell
  br label %loop
done:
  ret void
}

; The rows of the variables that the block sets come first.
define void @store_variables(ptr nocapture %cells) {
  %table = load ptr, ptr $context
  br label %loop
loop:
  %at = phi ptr [%table, %0], [%next, %write]
  %row = load {i64, i64, ptr}, ptr %at
  %flags = extractvalue {i64, i64, ptr} %row, 1
  %set_bit = and i64 %flags, $set_flag
  %is_set = icmp ne i64 %set_bit, 0
  br i1 %is_set, label %write, label %done
write:
  %offset = extractvalue {i64, i64, ptr} %row, 0
  %cell = getelementptr i8, ptr %cells, i64 %offset
  %value = load {double, ptr}, ptr %cell
  %number = extractvalue {double, ptr} %value, 0
  %object = extractvalue {double, ptr} %value, 1
  %storage = call ptr @storage_of({i64, i64, ptr} %row)
  %slot = getelementptr i8, ptr %storage, i64 $value_slot
  call void @store(ptr %slot, double %number, ptr %object)
  %next = getelementptr {i64, i64, ptr}, ptr %at, i64 1
  br label %loop
done:
  ret void
}
