"""My Blocks. A custom block's own wording and slots are in its `Signature`."""

from blockvm.interpreter.blocks.slots import Menu, field, text
from blockvm.interpreter.blocks.table import Shape, declare

PARAMETER = field(Menu("parameter"))

declare("procedures_definition", Shape.HAT)
declare("procedures_call", Shape.STACK)
declare("procedures_return", Shape.CAP, hidden=True, VALUE=text())
declare("argument_reporter_string_number", Shape.REPORTER, VALUE=PARAMETER)
declare("argument_reporter_boolean", Shape.BOOLEAN, VALUE=PARAMETER)
