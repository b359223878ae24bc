#nullable enable

namespace Sandtable.Internal
{
    internal enum Op
    {
        Constant, Variable, Descriptor, IsUnder, Arithmetic, Compare, Dynamic, Not, And, Or, Choice, Sequence, List, Convert,
        Pure, Core, Host, Broken,
    }

    // A built-in function that reads or changes the run, named as in a library.
    internal enum Core
    {
        IsDone, Failed, Retry, Resume, Rethrow, ErrorMessage,
        Time, Chance, Rate, Random, RandomInt,
        Me, MyName, CreateAgent, DestroyAgent, IsFinished, SetBehavior, PushBehavior, StartParallel, StopParallel,
        SetAgentGlobal, SetUpdateFrequency, SetUpdatePriority,
        JoinGroup, LeaveGroup, DestroyGroup, GroupSize, SendToGroup, SendMessage,
        HasMessage, NextMessage, MessageType, MessageSender, MessageData,
        CreateBoard, DestroyBoard, HasBoard, PostToBoard, ReadBoard,
    }

    // One class for every operation, so that evaluating is a switch and no virtual call.
    internal sealed class Expression
    {
        public readonly Op Op;
        public readonly DataType Type;
        public readonly Expression[] Operands;

        // Each of these is set for the operations that use it. A broken expression has its message as its constant.
        public Value Constant;
        public Slot? Variable;
        public Category? Category;
        public int Descriptor;
        public Operator Operator;
        public Pure Pure;
        public Core Core;
        public Function? Function;

        public Expression(Op op, DataType type, Expression[] operands) => (Op, Type, Operands) = (op, type, operands);
    }
}
