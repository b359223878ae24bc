#nullable enable

namespace Sandtable.Internal
{
    using System.Linq;

    internal enum Op
    {
        Constant, Variable, Descriptor, IsUnder, Arithmetic, Compare, Dynamic, Not, And, Or, Choice, Sequence, List, Convert,
        Pure, Core, Host, Over, Item, Broken,
    }

    // A built-in function that goes through a list, named as in a library.
    internal enum Over { Where, Some, All, Sum, Best, OneOf }

    // A built-in function that reads or changes the run, named as in a library.
    internal enum Core
    {
        IsDone, Failed, Retry, Resume, Rethrow, ErrorMessage,
        Time, After, For, Becomes, Cooldown, Chance, Rate, Random, RandomInt,
        Me, MyName, CreateAgent, DestroyAgent, Exists, IsFinished, SetBehavior, PushBehavior, StartParallel, StopParallel,
        SetAgentGlobal, SetUpdateFrequency, SetUpdatePriority,
        JoinGroup, LeaveGroup, DestroyGroup, GroupSize, SendToGroup, SendMessage,
        HasMessage, NextMessage, MessageType, MessageSender, MessageData,
        Send, On, EventPart,
        CreateBoard, DestroyBoard, HasBoard, PostToBoard, ReadBoard,
    }

    // An expression as a library has it. The Preparer makes a term of it.
    internal sealed class Expression
    {
        public readonly Op Op;
        public readonly DataType Type;
        public readonly Expression[] Operands;
        // How many levels it has.
        public readonly int Height;

        // Each of these is set for the operations that use it. A broken expression has its message as its constant.
        public Value Constant;
        public Slot? Variable;
        public Category? Category;
        public int Descriptor;
        public Operator Operator;
        public Pure Pure;
        public Core Core;
        public Over Over;
        public Function? Function;

        public Expression(Op op, DataType type, Expression[] operands) =>
            (Op, Type, Operands, Height) = (op, type, operands, 1 + (operands.Length == 0 ? 0 : operands.Max(it => it.Height)));

        // The key of a timer, which the compiler adds as its last argument.
        public uint? Key => Operands.Length > 0 && Operands[Operands.Length - 1] is { Op: Op.Constant } last ? Floats.ToUInt(last.Constant.Number) : null;

        // Whether an empty list would be an error in it.
        public bool NeedsAnItem => (Op == Op.Over && Over is Over.Best or Over.OneOf) || Operands.Any(it => it.NeedsAnItem);

        // The first call of a built-in function in this expression, the outermost first.
        public Expression? FindCall(Core function)
        {
            var found = Op == Op.Core && Core == function ? this : null;
            for (var nth = 0; found is null && nth < Operands.Length; nth++)
            {
                found = Operands[nth].FindCall(function);
            }
            return found;
        }
    }
}
