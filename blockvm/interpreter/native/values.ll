; Casts, comparisons and text. Each does the common case, and leaves the rest to the functions in values.py.

; Exact, and far quicker than the C library's: with the right quotient, one fused step gives the remainder.
define double @exact_remainder(double %dividend, double %divisor) alwaysinline {
  %a = call double @llvm.fabs.f64(double %dividend)
  %b = call double @llvm.fabs.f64(double %divisor)
  %ratio = fdiv double %a, %b
  %times = call double @llvm.trunc.f64(double %ratio)
  %minus_times = fneg double %times
  %rest = call double @llvm.fma.f64(double %minus_times, double %b, double %a)
  %not_over = fcmp oge double %rest, 0.0
  %countable = fcmp olt double %times, 4503599627370496.0
  %right = and i1 %not_over, %countable
  br i1 %right, label %signed, label %slowly, !prof !0
signed:
  %result = call double @llvm.copysign.f64(double %rest, double %dividend)
  ret double %result
slowly:
  %exact = call double @fmod(double %dividend, double %divisor) cold
  ret double %exact
}

define double @to_number(double %number, ptr %object) {
  %found = call double @number_or_nan(double %number, ptr %object)
  %is_number = fcmp ord double %found, 0.0
  %result = select i1 %is_number, double %found, double 0.0
  ret double %result
}

define double @number_or_nan(double %number, ptr %object) {
  %known = fcmp ord double %number, 0.0
  %is_number = icmp eq ptr %object, null
  %settled = or i1 %known, %is_number
  br i1 %settled, label %as_it_is, label %look
as_it_is:
  ret double %number
look:
  %type = call ptr @type_of(ptr %object)
  %is_text = icmp eq ptr %type, $str
  br i1 %is_text, label %text, label %boolean
boolean:
  %truth = icmp eq ptr %object, $true
  %digit = uitofp i1 %truth to double
  ret double %digit
text:
  %length = call i64 @size_of(ptr %object)
  %blank = icmp eq i64 %length, 0
  br i1 %blank, label %no_number, label %start
start:
  %first = call i32 @letter_code(ptr %object, i64 0)
  %traits = call i8 @traits_of(i32 %first)
  %start_bit = and i8 %traits, $starts_number
  %may_be_number = icmp ne i8 %start_bit, 0
  br i1 %may_be_number, label %short, label %no_number
short:
  ; A lone character that is a number is a digit.
  %lone = icmp eq i64 %length, 1
  %digit_bit = and i8 %traits, $in_decimal
  %not_digit = icmp eq i8 %digit_bit, 0
  %lone_other = and i1 %lone, %not_digit
  br i1 %lone_other, label %no_number, label %parse
parse:
  %parsed = call double @recall_number(ptr %object, i64 %length)
  ret double %parsed
no_number:
  ret double $nan
}

; Text that a script has joined is often used as a number many times, so short texts are remembered by address.
define double @recall_number(ptr %text, i64 %length) {
  %address = ptrtoint ptr %text to i64
  %mixed = mul i64 %address, 11400714819323198485
  %slot = lshr i64 %mixed, $memo_shift
  %text_place = call ptr @place_in(ptr $memo_texts, i64 %slot)
  %number_place = getelementptr double, ptr $memo_numbers, i64 %slot
  %remembered = load ptr, ptr %text_place
  %known = icmp eq ptr %remembered, %text
  br i1 %known, label %recall, label %parse
recall:
  %number = load double, ptr %number_place
  ret double %number
parse:
  %parsed = call double @parse_number(ptr %text, i64 %length)
  %short = icmp ult i64 %length, 64
  %failed = load i1, ptr $failed
  %keep = icmp ugt i1 %short, %failed
  br i1 %keep, label %remember, label %done
remember:
  call void @store_object(ptr %text_place, ptr %text)
  store double %parsed, ptr %number_place
  br label %done
done:
  ret double %parsed
}

; Python's own parser agrees with Scratch on text made only of digits, points and minus signs.
define double @parse_number(ptr %text, i64 %length) {
  %end = alloca ptr
  %letters = call ptr @ascii_letters(ptr %text)
  %is_ascii = icmp ne ptr %letters, null
  br i1 %is_ascii, label %loop, label %slowly
loop:
  %index = phi i64 [0, %0], [%next, %step]
  %place = getelementptr i8, ptr %letters, i64 %index
  %letter = load i8, ptr %place
  %code = zext i8 %letter to i32
  %traits = call i8 @traits_of(i32 %code)
  %bit = and i8 %traits, $in_decimal
  %fits = icmp ne i8 %bit, 0
  br i1 %fits, label %step, label %other
other:
  %hopeless = icmp eq i8 %traits, $in_no_number
  br i1 %hopeless, label %no_number, label %slowly
step:
  %next = add i64 %index, 1
  %more = icmp ult i64 %next, %length
  br i1 %more, label %loop, label %convert
convert:
  %failed = load i1, ptr $failed
  br i1 %failed, label %no_number, label %read
read:
  %number = call double @PyOS_string_to_double(ptr %letters, ptr %end, ptr null)
  %reached = load ptr, ptr %end
  %last = getelementptr i8, ptr %letters, i64 %length
  %whole = icmp eq ptr %reached, %last
  br i1 %whole, label %done, label %refused
done:
  ret double %number
refused:
  call void @PyErr_Clear()
  br label %no_number
no_number:
  ret double $nan
slowly:
  %result = call {double, ptr} @call_with_one(ptr $parse_number, double $nan, ptr %text)
  %parsed = extractvalue {double, ptr} %result, 0
  ret double %parsed
}

define i1 @to_boolean(double %number, ptr %object) {
  %is_number = icmp eq ptr %object, null
  br i1 %is_number, label %by_number, label %by_object
by_number:
  %nonzero = fcmp one double %number, 0.0
  ret i1 %nonzero
by_object:
  %is_true = icmp eq ptr %object, $true
  %is_false = icmp eq ptr %object, $false
  %is_boolean = or i1 %is_true, %is_false
  br i1 %is_boolean, label %boolean, label %by_text
boolean:
  ret i1 %is_true
by_text:
  ; Only a few short texts can be false, and they are mostly constants, so the last answer is remembered.
  %place = call ptr @place_in(ptr $last_condition, i64 0)
  %remembered = load ptr, ptr %place
  %again = icmp eq ptr %object, %remembered
  br i1 %again, label %recall, label %ask
ask:
  %result = call {double, ptr} @call_with_one(ptr $to_boolean, double %number, ptr %object)
  %answer = extractvalue {double, ptr} %result, 1
  %truth = icmp eq ptr %answer, $true
  %failed = load i1, ptr $failed
  br i1 %failed, label %recall, label %remember
remember:
  call void @store_object(ptr %place, ptr %object)
  store i1 %truth, ptr $last_truth
  br label %recall
recall:
  %last_truth = load i1, ptr $last_truth
  ret i1 %last_truth
}

; For a value whose double is NaN. The usual one is "#" and six hexadecimal digits.
define double @to_color(double %number, ptr %object) {
  %text = call ptr @to_text(double %number, ptr %object)
  %letters = call ptr @ascii_letters(ptr %text)
  %length = call i64 @size_of(ptr %text)
  %is_ascii = icmp ne ptr %letters, null
  %has_seven = icmp eq i64 %length, 7
  %may_be = and i1 %is_ascii, %has_seven
  br i1 %may_be, label %start, label %slowly
start:
  %first = load i8, ptr %letters
  %is_hash = icmp eq i8 %first, 35
  br i1 %is_hash, label %loop, label %slowly
loop:
  %index = phi i64 [1, %start], [%next, %step]
  %so_far = phi i32 [0, %start], [%color, %step]
  %letter = call i8 @small_letter(ptr %letters, i64 %index)
  %from_0 = sub i8 %letter, 48
  %from_a = sub i8 %letter, 97
  %is_decimal = icmp ult i8 %from_0, 10
  %is_letter = icmp ult i8 %from_a, 6
  %is_digit = or i1 %is_decimal, %is_letter
  br i1 %is_digit, label %step, label %slowly
step:
  %past_nine = add i8 %from_a, 10
  %digit = select i1 %is_decimal, i8 %from_0, i8 %past_nine
  %wide = zext i8 %digit to i32
  %shifted = shl i32 %so_far, 4
  %color = or i32 %shifted, %wide
  %next = add i64 %index, 1
  %more = icmp ult i64 %next, 7
  br i1 %more, label %loop, label %done
done:
  %found = uitofp i32 %color to double
  ret double %found
slowly:
  %result = call {double, ptr} @call_with_one(ptr $to_color, double %number, ptr %object)
  %answer = extractvalue {double, ptr} %result, 0
  ret double %answer
}

define ptr @to_text(double %number, ptr %object) alwaysinline {
  %is_number = icmp eq ptr %object, null
  br i1 %is_number, label %convert, label %look
look:
  %type = call ptr @type_of(ptr %object)
  %is_text = icmp eq ptr %type, $str
  br i1 %is_text, label %as_it_is, label %not_text
as_it_is:
  ret ptr %object
not_text:
  %is_numeral = icmp eq ptr %type, $numeral
  br i1 %is_numeral, label %numeral, label %boolean
boolean:
  %truth = icmp eq ptr %object, $true
  %word = select i1 %truth, ptr $true_text, ptr $false_text
  ret ptr %word
numeral:
  %slot = getelementptr i8, ptr %object, i64 $text_slot
  %own_text = load ptr, ptr %slot
  ret ptr %own_text
convert:
  %text = call ptr @spell(double %number)
  ret ptr %text
}

define ptr @spell(double %number) {
  %buffer = alloca [24 x i8]
  %end = getelementptr i8, ptr %buffer, i64 24
  %whole = call i64 @llvm.fptosi.sat.i64.f64(double %number)
  %back = sitofp i64 %whole to double
  %size = call double @llvm.fabs.f64(double %number)
  %exact = fcmp oeq double %back, %number
  %small = fcmp olt double %size, 1.0e15
  %simple = and i1 %exact, %small
  %magnitude = fptoui double %size to i64
  br i1 %simple, label %loop, label %slowly
loop:
  %rest = phi i64 [%magnitude, %0], [%tens, %loop]
  %after = phi ptr [%end, %0], [%place, %loop]
  %tens = udiv i64 %rest, 10
  %units = urem i64 %rest, 10
  %narrow = trunc i64 %units to i8
  %digit = add i8 %narrow, 48
  %place = getelementptr i8, ptr %after, i64 -1
  store i8 %digit, ptr %place
  %more = icmp ne i64 %tens, 0
  br i1 %more, label %loop, label %sign
sign:
  %before = getelementptr i8, ptr %place, i64 -1
  store i8 45, ptr %before
  %negative = icmp slt i64 %whole, 0
  %start = select i1 %negative, ptr %before, ptr %place
  %from = ptrtoint ptr %start to i64
  %to = ptrtoint ptr %end to i64
  %length = sub i64 %to, %from
  %made = call ptr @PyUnicode_DecodeLatin1(ptr %start, i64 %length, ptr null)
  %text = call ptr @borrow_text(ptr %made)
  ret ptr %text
slowly:
  %result = call {double, ptr} @call_with_one(ptr $to_text, double %number, ptr null)
  %spelt = extractvalue {double, ptr} %result, 1
  ret ptr %spelt
}

; Null unless the text is plain ASCII.
define ptr @ascii_letters(ptr %text) alwaysinline {
  %field = getelementptr i8, ptr %text, i64 32
  %state = load i8, ptr %field
  %bits = and i8 %state, $ascii_bits
  %is_ascii = icmp eq i8 %bits, $ascii_bits
  %letters = getelementptr i8, ptr %text, i64 $ascii_offset
  %result = select i1 %is_ascii, ptr %letters, ptr null
  ret ptr %result
}

define i32 @letter_code(ptr %text, i64 %index) alwaysinline {
  %letters = call ptr @ascii_letters(ptr %text)
  %is_ascii = icmp ne ptr %letters, null
  br i1 %is_ascii, label %narrow, label %wide, !prof !0
narrow:
  %place = getelementptr i8, ptr %letters, i64 %index
  %letter = load i8, ptr %place
  %code = zext i8 %letter to i32
  ret i32 %code
wide:
  %read = call i32 @PyUnicode_ReadChar(ptr %text, i64 %index)
  ret i32 %read
}

define i8 @traits_of(i32 %code) alwaysinline {
  %unit = and i32 %code, 65535
  %place = getelementptr i8, ptr $traits, i32 %unit
  %traits = load i8, ptr %place
  ret i8 %traits
}

define {double, ptr} @letter_of(double %position, ptr %text) alwaysinline {
  %whole = call i64 @llvm.fptosi.sat.i64.f64(double %position)
  %index = sub i64 %whole, 1
  %length = call i64 @size_of(ptr %text)
  %inside = icmp ult i64 %index, %length
  %letters = call ptr @ascii_letters(ptr %text)
  %is_ascii = icmp ne ptr %letters, null
  %usual = and i1 %inside, %is_ascii
  br i1 %usual, label %look_up, label %unusual, !prof !0
look_up:
  %place = getelementptr i8, ptr %letters, i64 %index
  %letter = load i8, ptr %place
  %code = zext i8 %letter to i64
  %entry = getelementptr {double, ptr}, ptr $ascii_values, i64 %code
  %value = load {double, ptr}, ptr %entry
  ret {double, ptr} %value
unusual:
  %other = call {double, ptr} @unusual_letter(i1 %inside, ptr %text, i64 %index)
  ret {double, ptr} %other
}

define {double, ptr} @unusual_letter(i1 %inside, ptr %text, i64 %index) {
  br i1 %inside, label %read, label %outside
outside:
  ret {double, ptr} {double $nan, ptr $empty}
read:
  %read_code = call i32 @PyUnicode_ReadChar(ptr %text, i64 %index)
  %code = and i32 %read_code, 65535
  %is_ascii = icmp ult i32 %code, 128
  br i1 %is_ascii, label %look_up, label %other
look_up:
  %entry = getelementptr {double, ptr}, ptr $ascii_values, i32 %code
  %value = load {double, ptr}, ptr %entry
  ret {double, ptr} %value
other:
  ; Each is made only once.
  %unit = zext i32 %code to i64
  %place = call ptr @place_in(ptr $letters, i64 %unit)
  %kept = load ptr, ptr %place
  %is_new = icmp eq ptr %kept, $none
  br i1 %is_new, label %make, label %done
make:
  %made = call ptr @PyUnicode_FromOrdinal(i32 %code)
  %borrowed = call ptr @borrow_text(ptr %made)
  call void @store_object(ptr %place, ptr %borrowed)
  br label %done
done:
  %letter = phi ptr [%kept, %other], [%borrowed, %make]
  %result = call {double, ptr} @pair(double $nan, ptr %letter)
  ret {double, ptr} %result
}

define ptr @join(ptr %left, ptr %right) {
  %left_length = call i64 @size_of(ptr %left)
  %right_length = call i64 @size_of(ptr %right)
  %length = add i64 %left_length, %right_length
  %is_short = icmp ult i64 %length, $long_text
  br i1 %is_short, label %make, label %weigh, !prof !0
weigh:
  %wanted = uitofp i64 %length to double
  call {double, ptr} @call_with_one(ptr $weigh, double %wanted, ptr null)
  %refused = load i1, ptr $failed
  br i1 %refused, label %refuse, label %make
make:
  %left_letters = call ptr @ascii_letters(ptr %left)
  %right_letters = call ptr @ascii_letters(ptr %right)
  %left_is_ascii = icmp ne ptr %left_letters, null
  %right_is_ascii = icmp ne ptr %right_letters, null
  %both_ascii = and i1 %left_is_ascii, %right_is_ascii
  %any_left = icmp ne i64 %left_length, 0
  %usual = and i1 %both_ascii, %any_left
  br i1 %usual, label %allocate, label %in_general
allocate:
  %blank = call ptr @PyUnicode_New(i64 %length, i32 127)
  %no_memory = icmp eq ptr %blank, null
  br i1 %no_memory, label %done, label %copy
copy:
  %start = getelementptr i8, ptr %blank, i64 $ascii_offset
  %middle = getelementptr i8, ptr %start, i64 %left_length
  call void @llvm.memmove.p0.p0.i64(ptr %start, ptr %left_letters, i64 %left_length, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %middle, ptr %right_letters, i64 %right_length, i1 false)
  br label %done
in_general:
  %joined = call ptr @PyUnicode_Concat(ptr %left, ptr %right)
  br label %done
done:
  %made = phi ptr [null, %allocate], [%blank, %copy], [%joined, %in_general]
  %text = call ptr @borrow_text(ptr %made)
  ret ptr %text
refuse:
  ret ptr $empty
}

define double @compare(double %left_number, ptr %left, double %right_number, ptr %right) {
  %a = call double @number_or_nan(double %left_number, ptr %left)
  %left_counts = fcmp ord double %a, 0.0
  br i1 %left_counts, label %second, label %as_text
second:
  %b = call double @number_or_nan(double %right_number, ptr %right)
  %right_counts = fcmp ord double %b, 0.0
  br i1 %right_counts, label %by_size, label %as_text
by_size:
  %less = fcmp olt double %a, %b
  %greater = fcmp ogt double %a, %b
  %up = uitofp i1 %greater to double
  %order = select i1 %less, double -1.0, double %up
  ret double %order
as_text:
  %first = call ptr @to_text(double %left_number, ptr %left)
  %other = call ptr @to_text(double %right_number, ptr %right)
  %text_order = call double @compare_texts(ptr %first, ptr %other)
  ret double %text_order
}

; For two values of which at least one has a NaN for its double.
define i1 @equals(double %left_number, ptr %left, double %right_number, ptr %right) {
  %left_is_number = icmp eq ptr %left, null
  %right_is_number = icmp eq ptr %right, null
  %any_number = or i1 %left_is_number, %right_is_number
  br i1 %any_number, label %with_number, label %objects
objects:
  %same = icmp eq ptr %left, %right
  br i1 %same, label %yes, label %in_full
yes:
  ret i1 true
with_number:
  ; A finite number equals no text but one of the same number, which saves spelling it out.
  %number = select i1 %left_is_number, double %left_number, double %right_number
  %other_number = select i1 %left_is_number, double %right_number, double %left_number
  %other = select i1 %left_is_number, ptr %right, ptr %left
  %size = call double @llvm.fabs.f64(double %number)
  %finite = fcmp olt double %size, $infinity
  br i1 %finite, label %by_number, label %in_full
by_number:
  %found = call double @number_or_nan(double %other_number, ptr %other)
  %same_number = fcmp oeq double %found, %number
  ret i1 %same_number
in_full:
  %order = call double @compare(double %left_number, ptr %left, double %right_number, ptr %right)
  %equal = fcmp oeq double %order, 0.0
  ret i1 %equal
}

; For a text that is no number on the right. An interpreter's words are mostly the very same, or plainly different.
define i1 @equals_word(double %number, ptr %object, double %nan, ptr %word) alwaysinline {
  %same = icmp eq ptr %object, %word
  br i1 %same, label %yes, label %look
yes:
  ret i1 true
look:
  %digest = call i32 @word_digest(double %number, ptr %object)
  %wanted = call i32 @word_digest(double %nan, ptr %word)
  %either = or i32 %digest, %wanted
  %comparable = icmp sge i32 %either, 0
  %different = icmp ne i32 %digest, %wanted
  %ruled_out = and i1 %comparable, %different
  br i1 %ruled_out, label %no, label %in_full, !prof !0
no:
  ret i1 false
in_full:
  %equal = call i1 @equals(double %number, ptr %object, double %nan, ptr %word)
  ret i1 %equal
}

; For texts that are not both numbers.
define double @compare_texts(ptr %left, ptr %right) {
  %left_length = call i64 @size_of(ptr %left)
  %right_length = call i64 @size_of(ptr %right)
  %common = call i64 @llvm.umin.i64(i64 %left_length, i64 %right_length)
  br label %loop
loop:
  %index = phi i64 [0, %0], [%next, %fold]
  %more = icmp ult i64 %index, %common
  br i1 %more, label %read, label %by_length
read:
  %a = call i32 @letter_code(ptr %left, i64 %index)
  %b = call i32 @letter_code(ptr %right, i64 %index)
  %a_traits = call i8 @traits_of(i32 %a)
  %b_traits = call i8 @traits_of(i32 %b)
  %either = or i8 %a_traits, %b_traits
  %awkward_bit = and i8 %either, $awkward_case
  %awkward = icmp ne i8 %awkward_bit, 0
  br i1 %awkward, label %slowly, label %fold
fold:
  ; The bit that marks a capital is also the step from it to its small letter.
  %a_shift = and i8 %a_traits, $capital
  %b_shift = and i8 %b_traits, $capital
  %a_step = zext i8 %a_shift to i32
  %b_step = zext i8 %b_shift to i32
  %a_small = add i32 %a, %a_step
  %b_small = add i32 %b, %b_step
  %next = add i64 %index, 1
  %gap = sub i32 %a_small, %b_small
  %alike = icmp eq i32 %gap, 0
  br i1 %alike, label %loop, label %by_letter
by_letter:
  %letter_order = sitofp i32 %gap to double
  ret double %letter_order
by_length:
  %excess = sub i64 %left_length, %right_length
  %length_order = sitofp i64 %excess to double
  ret double %length_order
slowly:
  %result = call {double, ptr} @call_with_two(ptr $compare_texts, ptr %left, ptr %right)
  %order = extractvalue {double, ptr} %result, 0
  ret double %order
}

define i1 @text_contains(ptr %text, ptr %part) {
  %letters = call ptr @ascii_letters(ptr %text)
  %wanted = call ptr @ascii_letters(ptr %part)
  %length = call i64 @size_of(ptr %text)
  %part_length = call i64 @size_of(ptr %part)
  %has_letters = icmp ne ptr %letters, null
  %has_wanted = icmp ne ptr %wanted, null
  %is_ascii = and i1 %has_letters, %has_wanted
  %is_short = icmp ult i64 %length, 256
  %usual = and i1 %is_ascii, %is_short
  br i1 %usual, label %try, label %slowly
try:
  %start = phi i64 [0, %0], [%next_start, %fold]
  %next_start = add i64 %start, 1
  %end = add i64 %start, %part_length
  %fits = icmp ule i64 %end, %length
  br i1 %fits, label %loop, label %done
loop:
  %index = phi i64 [0, %try], [%next, %fold]
  %more = icmp ult i64 %index, %part_length
  br i1 %more, label %fold, label %done
fold:
  %at = add i64 %start, %index
  %a = call i8 @small_letter(ptr %letters, i64 %at)
  %b = call i8 @small_letter(ptr %wanted, i64 %index)
  %next = add i64 %index, 1
  %alike = icmp eq i8 %a, %b
  br i1 %alike, label %loop, label %try
done:
  call void @burn(i64 %start)
  ret i1 %fits
slowly:
  %result = call {double, ptr} @call_with_two(ptr $text_contains, ptr %text, ptr %part)
  %answer = extractvalue {double, ptr} %result, 1
  %found = icmp eq ptr %answer, $true
  ret i1 %found
}

define i8 @small_letter(ptr %letters, i64 %index) alwaysinline {
  %place = getelementptr i8, ptr %letters, i64 %index
  %letter = load i8, ptr %place
  %from_a = sub i8 %letter, 65
  %is_capital = icmp ult i8 %from_a, 26
  %step = select i1 %is_capital, i8 $capital, i8 0
  %small = add i8 %letter, %step
  ret i8 %small
}

; For ASCII text, its length and first letter, which every text shares that equals it and is no number. Otherwise -1.
define i32 @word_digest(double %number, ptr %object) alwaysinline {
  %counts = fcmp ord double %number, 0.0
  %is_number = icmp eq ptr %object, null
  %no_word = or i1 %counts, %is_number
  br i1 %no_word, label %none, label %look
look:
  %type = call ptr @type_of(ptr %object)
  %is_text = icmp eq ptr %type, $str
  br i1 %is_text, label %text, label %none
text:
  %letters = call ptr @ascii_letters(ptr %object)
  %is_ascii = icmp ne ptr %letters, null
  br i1 %is_ascii, label %digest, label %none
digest:
  %letter = load i8, ptr %letters
  %any_case = or i8 %letter, 32
  %code = zext i8 %any_case to i32
  %length = call i64 @size_of(ptr %object)
  %short_length = trunc i64 %length to i16
  %wide_length = zext i16 %short_length to i32
  %shifted = shl i32 %wide_length, 8
  %digested = or i32 %shifted, %code
  ret i32 %digested
none:
  ret i32 -1
}
