#nullable enable

namespace Sandtable.Internal
{
    // How files name the members of an enum, in the enum's order. Enum.Parse would need reflection.
    internal sealed class Spelling
    {
        public static readonly Spelling Types = new("type", "bool int float agent enum text vector list handle any");
        public static readonly Spelling Modes = new("mode", "multi_tick until_blocked one_tick");
        public static readonly Spelling NodeKinds = new("kind of node", "action lasting call compound each final");
        public static readonly Spelling Choices = new("kind of choice", "chance score");
        public static readonly Spelling Ops = new("instruction",
            "constant variable descriptor is_under arithmetic compare dynamic not and or choice sequence list convert pure core host over item broken");
        public static readonly Spelling Operators = new("operator",
            "Add Subtract Multiply Divide Remainder BitAnd BitOr BitXor ShiftLeft ShiftRight ShiftRightUnsigned "
            + "Equal NotEqual Less LessOrEqual Greater GreaterOrEqual Identical");
        public static readonly Spelling PureFunctions = new("built-in function",
            "None If Bool Int Float Text Agent Any Float32 Abs Min Max Clamp Lerp Floor Ceil Round Sqrt Pow Exp Ln Sin Cos Atan2 "
            + "Vector Distance Toward Turned Length Item Append Remove Contains");
        public static readonly Spelling CoreFunctions = new("built-in function",
            "IsDone Failed Retry Resume Rethrow ErrorMessage Time After For Becomes Cooldown Chance Rate Random RandomInt "
            + "Me MyName CreateAgent DestroyAgent Exists IsFinished SetBehavior PushBehavior StartParallel StopParallel "
            + "SetAgentGlobal SetUpdateFrequency SetUpdatePriority JoinGroup LeaveGroup DestroyGroup GroupSize SendToGroup SendMessage "
            + "HasMessage NextMessage MessageType MessageSender MessageData Send On EventPart CreateBoard DestroyBoard HasBoard PostToBoard ReadBoard");
        public static readonly Spelling ListFunctions = new("built-in function", "Where Some All Sum Best OneOf");
        public static readonly Spelling ValueKinds = new("kind of value", "Null Bool Int Float Text Vector List Agent Choice Handle");
        public static readonly Spelling NameKinds = new("kind of name", "behavior variable global type value action event event_parameter group");
        public static readonly Spelling Statuses = new("status", "Running Finished Stopped");
        public static readonly Spelling Phases = new("phase", "Entered InProgress Ran");
        public static readonly Spelling Origins = new("origin", "Called Placed Handler Aside Aborted");
        public static readonly Spelling Progresses = new("progress", "Running Done Failed");
        public static readonly Spelling Entries = new("kind of line",
            "Spawn Set Send Do Reload Despawn Halt Tick State Call Start Poll Cancel Suspend Resume Created Destroyed");
        public static readonly Spelling Commands = new("command",
            "SendMessage SetShared Post SetBehavior PushBehavior StartParallel StopParallel SetFrequency SetPriority TickAgent Place");

        private readonly string what;
        private readonly string[] names;

        private Spelling(string what, string names) => (this.what, this.names) = (what, names.Split(' '));

        public string this[int member] => names[member];

        public int Read(string name)
        {
            for (var member = 0; member < names.Length; member++)
            {
                if (names[member] == name)
                {
                    return member;
                }
            }
            throw new Damage($"there is no {what} `{name}`");
        }
    }
}
