#nullable enable

namespace Sandtable.Internal
{
    // Evaluates expressions. Bools, numbers, agents and enums stay bare floats throughout.
    // Each operation has a method of its own, because a deep expression pays for every local at every level.
    internal abstract partial class Scope
    {
        protected readonly Code code;
        protected Globals globals = null!;
        protected Variables locals = null!;

        protected Scope(Code code) => this.code = code;

        // IsDone() is tested too often to go through CallCore.
        protected abstract bool IsDone { get; }

        protected abstract Value CallCore(Core function, in Value a, in Value b, in Value c, in Value d, in Value e);

        protected abstract Value CallHost(Function function, Expression[] arguments);

        protected Variables HomeOf(Slot slot) => slot.IsGlobal ? globals.Variables : locals;

        protected bool Holds(Expression test) => NumberOf(test) != 0;

        // For an expression whose type is kept as a number.
        protected double NumberOf(Expression it) => it.Op switch
        {
            Op.Constant => it.Constant.Number,
            Op.Variable => HomeOf(it.Variable!).Numbers[it.Variable!.Index],
            Op.Arithmetic => it.Operator.Calculate(NumberOf(it.Operands[0]), NumberOf(it.Operands[1])),
            Op.Compare => it.Operator.Compare(NumberOf(it.Operands[0]), NumberOf(it.Operands[1])) ? 1 : 0,
            Op.Not => Holds(it.Operands[0]) ? 0 : 1,
            Op.And => Holds(it.Operands[0]) && Holds(it.Operands[1]) ? 1 : 0,
            Op.Or => Holds(it.Operands[0]) || Holds(it.Operands[1]) ? 1 : 0,
            Op.Core when it.Core == Core.IsDone => IsDone ? 1 : 0,
            Op.Convert when it.Type.Kind == TypeKind.Int && it.Operands[0].Type.IsNumber => Floats.ToInt(NumberOf(it.Operands[0])),
            Op.Host => HostNumber(it),
            _ => Operate(it).Number,
        };

        protected Value ValueOf(Expression it) => it.Type.IsNumber ? Value.FromNumber(NumberOf(it), it.Type) : Operate(it);

        private Value Operate(Expression it)
        {
            switch (it.Op)
            {
                case Op.Constant: return it.Constant;
                case Op.Variable: return HomeOf(it.Variable!).Read(it.Variable!);
                case Op.Descriptor: return Value.FromNumber(globals.DescriptorIn(it.Category!), it.Type);
                case Op.IsUnder: return globals.IsUnder(it.Category!, it.Descriptor);
                case Op.Dynamic: return Dynamic(it);
                case Op.And or Op.Or: return Logic(it);
                case Op.Choice: return Choice(it.Operands);
                case Op.Sequence: return Sequence(it.Operands);
                case Op.List: return List(it.Operands);
                case Op.Convert: return Convert(it);
                case Op.Pure: return CallPure(it);
                case Op.Core: return CallCore(it);
                case Op.Host: return HostValue(it);
                case Op.Over: return CallOver(it.Over, it.Operands);
                case Op.Item: return CurrentIteration.Item;
                default: throw new Fault(it.Constant.Text);
            }
        }

        private Value Dynamic(Expression it) => code.Operate(it.Operator, ValueOf(it.Operands[0]), ValueOf(it.Operands[1]));

        private Value Logic(Expression it)
        {
            var first = ValueOf(it.Operands[0]);
            return first.IsTruthy == (it.Op == Op.Or) ? first : ValueOf(it.Operands[1]);
        }

        private Value Choice(Expression[] parts) => ValueOf(parts[ValueOf(parts[0]).IsTruthy ? 1 : 2]);

        private Value Sequence(Expression[] items)
        {
            var last = Value.Null;
            foreach (var item in items)
            {
                last = ValueOf(item);
            }
            return last;
        }

        private Value List(Expression[] items)
        {
            var values = items.Length == 0 ? ValueList.Empty.Items : new Value[items.Length];
            for (var nth = 0; nth < items.Length; nth++)
            {
                values[nth] = ValueOf(items[nth]);
            }
            return Value.List(ValueList.Of(values));
        }

        private Value Convert(Expression it) => code.Convert(ValueOf(it.Operands[0]), it.Type);

        private Value Operand(Expression call, int nth) => nth < call.Operands.Length ? ValueOf(call.Operands[nth]) : default;

        private Value CallPure(Expression it) => PureFunctions.Call(code, it.Pure, Operand(it, 0), Operand(it, 1), Operand(it, 2));

        private Value CallCore(Expression it) => CallCore(it.Core, Operand(it, 0), Operand(it, 1), Operand(it, 2), Operand(it, 3), Operand(it, 4));

        private Value HostValue(Expression it) => Checked(it.Function!, CallHost(it.Function!, it.Operands));

        private double HostNumber(Expression it)
        {
            var answer = CallHost(it.Function!, it.Operands);
            var isAsDeclared = (it.Type.Kind, answer.Kind)
                is (TypeKind.Int or TypeKind.Float, ValueKind.Int) or (TypeKind.Float, ValueKind.Float) or (TypeKind.Bool, ValueKind.Bool);
            return isAsDeclared ? answer.Number : Checked(it.Function!, answer).Number;
        }

        private Value Checked(Function function, in Value answer)
        {
            try
            {
                // A conversion to bool would take anything as false, and hide the host's mistake.
                return function.Returns is not { } type ? Value.Null
                    : type.Kind == TypeKind.Bool && answer.Kind != ValueKind.Bool ? throw code.Mismatch(answer, type)
                    : code.Convert(answer, type);
            }
            catch (Fault fault)
            {
                throw new Fault($"the host's answer to `{function.Name}` is wrong: {fault.Message}");
            }
        }
    }
}
