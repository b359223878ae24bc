#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Linq;

    // From checked expressions to terms.
    internal sealed class Preparer
    {
        private static readonly Expression Nothing = new(Op.Constant, TypeKind.Any, Array.Empty<Expression>());

        private readonly Code code;
        // False for a descriptor's rule and for a global's first value, which have no frame and no host.
        private readonly bool isInABehavior;

        public Preparer(Code code, bool isInABehavior) => (this.code, this.isInABehavior) = (code, isInABehavior);

        // If the type has words, the term must give those.
        public static Term Typed(Term term, DataType type)
        {
            if (type.Width == 0)
            {
                return term;
            }
            if (!HaveTheSameWords(term.Type, type))
            {
                return new ValueTerms.Unpacked(term, type);
            }
            term.Type = type;
            return term;
        }

        public Term Prepare(Expression it) => Numbered(Operation(it), it.Type);

        // A condition's binding, after which the machine looks whether a list was empty.
        public Term PrepareWatched(Expression it)
        {
            if (it.Op == Op.Convert)
            {
                return Conversion(it.Operands[0], PrepareWatched(it.Operands[0]), it.Type);
            }
            var term = Operation(it);
            if (term is ListTerms.Through through)
            {
                through.IsWatched = true;
            }
            return Numbered(term, it.Type);
        }

        public Arguments PrepareAll(Expression[] given)
        {
            if (given.All(it => it.Op == Op.Constant))
            {
                return new Arguments(Array.ConvertAll(given, ValueOfConstant));
            }
            // Calls of one height are never inside one another, so they can share a buffer.
            var shape = (given.Max(it => it.Height), given.Length);
            if (!code.Buffers.Contains(shape))
            {
                code.Buffers.Add(shape);
            }
            return new Arguments(Array.ConvertAll(given, Prepare), code.Buffers.IndexOf(shape));
        }

        private static Value ValueOfConstant(Expression it) => it.Type.IsNumber ? it.Constant.KeptAs(it.Type) : it.Constant;

        private static Expression Operand(Expression call, int nth) => nth < call.Operands.Length ? call.Operands[nth] : Nothing;

        private static bool IsQuantity(Expression it) => it.Type.Kind is TypeKind.Int or TypeKind.Float;

        private static bool IsVector(Expression it) => it.Type.Kind == TypeKind.Vector;

        private static bool IsNull(Expression it) => it.Op == Op.Constant && ValueOfConstant(it).IsNull;

        private static bool MayBeNull(Expression it) => it.Type.Kind is TypeKind.Agent or TypeKind.Handle;

        private static bool HaveTheSameWords(DataType a, DataType b) => a.IsNumber ? b.IsNumber : a.Is(b);

        private static Term Numbered(Term term, DataType type) => type.IsNumber ? Typed(term, type) : term;

        private Term Number(Expression it) => it == Nothing ? Leaves.Constant(0, TypeKind.Float) : Typed(Prepare(it), TypeKind.Float);

        private Term Vector(Expression it) => Typed(Prepare(it), TypeKind.Vector);

        private Term Truth(Expression it) => it.Type.Kind == TypeKind.Bool ? Prepare(it) : new LogicTerms.IsTruthy(Prepare(it));

        // The type of the term is that of the operation's own result.
        private Term Operation(Expression it)
        {
            var (a, b, c) = (Operand(it, 0), Operand(it, 1), Operand(it, 2));
            return it.Op switch
            {
                Op.Constant => Leaves.Constant(it.Constant, it.Type),
                Op.Variable => Leaves.Variable(it.Variable!),
                Op.Descriptor => new Leaves.Descriptor(it.Category!, it.Type.IsNumber ? it.Type : TypeKind.Float),
                Op.IsUnder => new Leaves.IsUnder(it.Category!, it.Descriptor),
                Op.Arithmetic => NumberTerms.Calculating(it.Operator, it.Type, Number(a), Number(b)),
                Op.Compare => NumberTerms.Comparing(it.Operator, Number(a), Number(b)),
                Op.Dynamic => it.Operator.IsArithmetic() ? Calculation(it.Operator, a, b) : Comparison(it.Operator, a, b),
                Op.Not => new LogicTerms.Not(Number(a)),
                Op.And when it.Type.IsNumber => new LogicTerms.And(Number(a), Number(b)),
                Op.Or when it.Type.IsNumber => new LogicTerms.Or(Number(a), Number(b)),
                Op.And or Op.Or => new LogicTerms.Either(it.Op == Op.Or, Prepare(a), Prepare(b)),
                Op.Choice => new LogicTerms.Choice(it.Type, Truth(a), Typed(Prepare(b), it.Type), Typed(Prepare(c), it.Type)),
                Op.Sequence => Sequence(it.Operands, Prepare(it.Operands.LastOrDefault() ?? Nothing), 1),
                Op.List => List(it.Operands),
                Op.Convert => Conversion(a, Prepare(a), it.Type),
                Op.Pure => PureCall(it.Pure, a, b, c),
                Op.Core when isInABehavior => CoreCall(it, a, b, c),
                Op.Core when it.Core == Core.IsDone => Leaves.Constant(false, TypeKind.Bool),
                Op.Core => Sequence(it.Operands, new Leaves.Broken(CallTerms.Misplaced(Spelling.CoreFunctions[(int)it.Core])), 0),
                Op.Host when isInABehavior => new CallTerms.OfTheHost(code, it.Function!, PrepareAll(it.Operands)),
                Op.Host => new Leaves.Broken(CallTerms.Misplaced(it.Function!.Name)),
                Op.Over when it.Over == Over.OneOf => new ListTerms.Through(it.Over, Prepare(a), Prepare(Nothing), Prepare(b)),
                Op.Over => new ListTerms.Through(it.Over, Prepare(a), it.Over is Over.Sum or Over.Best ? Number(b) : Truth(b), Prepare(c)),
                Op.Item => new ListTerms.CurrentItem(),
                _ => new Leaves.Broken(it.Constant.Text),
            };
        }

        private Term Sequence(Expression[] operands, Term last, int replaced) =>
            new LogicTerms.Sequence(operands.Take(operands.Length - replaced).Select(Prepare).ToArray(), last);

        private Term List(Expression[] items) =>
            items.All(it => it.Op == Op.Constant) && ValueList.TryOf(Array.ConvertAll(items, ValueOfConstant)) is { } list
                ? Leaves.Constant(Value.List(list), TypeKind.List)
                : new ValueTerms.List(Array.ConvertAll(items, Prepare));

        private Term Conversion(Expression from, Term term, DataType to) =>
            to.Kind == TypeKind.Int && from.Type.IsNumber ? new NumberTerms.ToInt(term)
            : to.Kind == TypeKind.Float && IsQuantity(from) ? Typed(term, to)
            : new ValueTerms.Converted(term, new Expected(code, to));

        private Term Calculation(Operator op, Expression a, Expression b) => op switch
        {
            Operator.Add or Operator.Subtract when IsVector(a) && IsVector(b) => new VectorTerms.PartByPart(op, Vector(a), Vector(b)),
            Operator.Multiply or Operator.Divide when IsVector(a) && IsQuantity(b) => new VectorTerms.PartByPart(op, Vector(a), new VectorTerms.Thrice(Prepare(b))),
            Operator.Multiply when IsQuantity(a) && IsVector(b) => new VectorTerms.PartByPart(op, new VectorTerms.Thrice(Prepare(a)), Vector(b)),
            _ => new ValueTerms.Calculation(op, Prepare(a), Prepare(b)),
        };

        private Term Comparison(Operator op, Expression a, Expression b)
        {
            var tested = IsNull(b) ? a : IsNull(a) ? b : Nothing;
            if (op is not (Operator.Equal or Operator.NotEqual or Operator.Identical) || !MayBeNull(tested))
            {
                return new ValueTerms.Comparison(op, Prepare(a), Prepare(b));
            }
            // No agent and no handle both have a first word of zero.
            var word = tested.Variable is { } slot && slot.Type.Is(tested.Type) ? new Leaves.FirstWord(slot, TypeKind.Float) : Typed(Prepare(tested), tested.Type);
            return NumberTerms.Comparing(op == Operator.NotEqual ? op : Operator.Equal, word, Number(Nothing));
        }

        // Each argument is already of its parameter's type.
        private Term PureCall(Pure function, Expression a, Expression b, Expression c) => function switch
        {
            Pure.None => Prepare(Nothing),
            Pure.If => new ValueTerms.If(Truth(a), Prepare(b), Prepare(c)),
            Pure.Bool => Truth(a),
            Pure.Int => new NumberTerms.ToInt(PureCall(Pure.Float, a, b, c)),
            Pure.Float => IsQuantity(a) ? Number(a) : new ValueTerms.ToNumber(Prepare(a)),
            Pure.Text => Conversion(a, Prepare(a), TypeKind.Text),
            Pure.Agent => Conversion(a, Prepare(a), TypeKind.Agent),
            Pure.Any => Prepare(a),
            Pure.Vector => new VectorTerms.OfParts(Number(a), Number(b), Number(c)),
            Pure.Distance => new VectorTerms.Distance(Vector(a), Vector(b)),
            Pure.Toward => new VectorTerms.Toward(Vector(a), Vector(b), Number(c)),
            Pure.Turned => new VectorTerms.Turned(Vector(a), Number(b)),
            Pure.Length => IsVector(a) ? new VectorTerms.Length(Vector(a)) : new ValueTerms.Length(Prepare(a)),
            Pure.Item when IsVector(a) && b.Op == Op.Constant && ValueOfConstant(b).Number is >= 0 and < 3 and var nth => new VectorTerms.Part(Vector(a), (int)nth),
            Pure.Item => new ValueTerms.Item(Prepare(a), Number(b)),
            Pure.Append => new ValueTerms.Append(Prepare(a), Prepare(b)),
            Pure.Remove => new ValueTerms.Remove(Prepare(a), Prepare(b)),
            Pure.Contains => new ValueTerms.Contains(Prepare(a), Prepare(b)),
            _ => new NumberTerms.Formula(function, Number(a), Number(b), Number(c)),
        };

        private Term CoreCall(Expression call, Expression a, Expression b, Expression c)
        {
            Term Reading(TypeKind result) => new CallTerms.Reading(
                call.Core, result, call.Core == Core.Becomes ? Truth(a) : Number(a), call.Core == Core.For ? Truth(b) : Number(b), Number(c));

            return call.Core switch
            {
                Core.IsDone => new CallTerms.IsDone(),
                Core.Time => new CallTerms.Time(),
                Core.HasMessage => new CallTerms.HasMessage(),
                Core.On => new CallTerms.On(Number(a)),
                Core.ReadBoard => new CallTerms.ReadBoard(PrepareAll(new[] { a, b, c })),
                Core.Failed or Core.After or Core.For or Core.Becomes or Core.Cooldown or Core.Chance or Core.Rate => Reading(TypeKind.Bool),
                Core.Random => Reading(TypeKind.Float),
                Core.RandomInt => Reading(TypeKind.Int),
                Core.Me => Reading(TypeKind.Agent),
                _ => new CallTerms.BuiltIn(call.Core, PrepareAll(call.Operands)),
            };
        }
    }
}
