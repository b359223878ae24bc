#nullable enable

namespace Sandtable.Internal
{
    using System.Collections.Generic;
    using System.Linq;

    // From a list of instructions, each after its operands, to a checked expression.
    internal sealed class ExpressionReader
    {
        // An author's 100 levels, with the conversions that the compiler adds. Evaluation recurses this deep.
        private const int MostDepth = 400;

        private readonly Code code;
        private readonly Layout locals;

        public ExpressionReader(Code code, Layout locals) => (this.code, this.locals) = (code, locals);

        public Expression Read(Json formula, DataType type)
        {
            var waiting = new List<Expression>();
            foreach (var instruction in formula.Only("text", "code")["code"].Items)
            {
                var count = instruction.Optional("operands")?.Index ?? 0;
                Damage.Unless(count <= waiting.Count, "an operator lacks operands");
                var operands = waiting.GetRange(waiting.Count - count, count);
                waiting.RemoveRange(waiting.Count - count, count);
                Damage.Unless(operands.All(it => it.Height < MostDepth), "an expression nests too deep");
                waiting.Add(ReadInstruction(instruction, operands.ToArray()));
            }
            Damage.Unless(waiting.Count == 1, "an expression does not give one value");
            Damage.Unless(Fits(waiting[0], type), "an expression has the wrong type");
            return waiting[0];
        }

        public Slot ReadVariable(Json reference) => reference.Case switch
        {
            ("global", var index) => index.Among(code.Globals.Slots, "global"),
            ("local", var index) => index.Among(locals.Slots, "local"),
            _ => throw new Damage("a variable is neither global nor local"),
        };

        private static bool Fits(Expression expression, DataType type) => type.Kind == TypeKind.Any || type.Is(expression.Type) || expression.Op == Op.Broken;

        private static bool HasItsOperands(Expression it) => it.Op switch
        {
            Op.Constant or Op.Variable or Op.Descriptor or Op.IsUnder or Op.Item or Op.Broken => it.Operands.Length == 0,
            Op.Not or Op.Convert => it.Operands.Length == 1,
            Op.Arithmetic or Op.Compare or Op.Dynamic or Op.And or Op.Or => it.Operands.Length == 2,
            Op.Choice => it.Operands.Length == 3,
            Op.Over => it.Operands.Length == (it.Over == Over.Best ? 3 : 2),
            Op.Host => it.Operands.Length == it.Function!.Parameters.Length,
            _ => true,
        };

        private static bool IsWellTyped(Expression it)
        {
            var isAllNumbers = it.Type.IsNumber && it.Operands.All(operand => operand.Type.IsNumber || operand.Op == Op.Broken);
            return it.Op switch
            {
                Op.Variable => it.Variable!.Type.IsNumber == it.Type.IsNumber,
                Op.Arithmetic => isAllNumbers && it.Operator.IsArithmetic(),
                Op.Compare => isAllNumbers && it.Operator.IsComparison(),
                Op.Not => isAllNumbers,
                Op.And or Op.Or => isAllNumbers || !it.Type.IsNumber,
                Op.Host => !it.Function!.IsLasting && !it.Operands.Zip(it.Function.Parameters, Fits).Contains(false),
                _ => true,
            };
        }

        private Expression ReadInstruction(Json json, Expression[] operands)
        {
            var read = new Expression((Op)Spelling.Ops.Read(json["op"].Text), code.ReadType(json["type"]), operands);
            switch (read.Op)
            {
                case Op.Constant:
                    read.Constant = code.ReadValue(json["value"]);
                    break;
                case Op.Variable:
                    read.Variable = ReadVariable(json["variable"]);
                    break;
                case Op.Descriptor or Op.IsUnder:
                    read.Category = json["category"].Among(code.Categories, "category");
                    read.Descriptor = read.Op == Op.IsUnder ? read.Category.ReadDescriptor(json["descriptor"]) : 0;
                    break;
                case Op.Arithmetic or Op.Compare or Op.Dynamic:
                    read.Operator = (Operator)Spelling.Operators.Read(json["name"].Text);
                    break;
                case Op.Pure:
                    read.Pure = (Pure)Spelling.PureFunctions.Read(json["name"].Text);
                    break;
                case Op.Core:
                    read.Core = (Core)Spelling.CoreFunctions.Read(json["name"].Text);
                    var isOfItself = operands.FirstOrDefault() is { Op: Op.Core, Core: Core.Me };
                    if (read.Core == Core.IsFinished || (read.Core is Core.SetBehavior or Core.PushBehavior && !isOfItself))
                    {
                        code.StackReader ??= json["name"].Text;
                    }
                    break;
                case Op.Over:
                    read.Over = (Over)Spelling.ListFunctions.Read(json["name"].Text);
                    break;
                case Op.Host:
                    read.Function = json["function"].Among(code.Functions, "function");
                    read.Function.IsUsed = true;
                    break;
                case Op.Broken:
                    read.Constant = json["message"].Text;
                    break;
            }
            Damage.Unless(HasItsOperands(read), "an instruction has too many or too few operands");
            Damage.Unless(IsWellTyped(read), "an instruction has the wrong type");
            return read;
        }
    }
}
