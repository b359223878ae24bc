#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Linq;

    // For how many ticks on a node a test is sure to be false and to do nothing, while the agent has no message and no event.
    internal readonly struct Quiet
    {
        private readonly ulong beforeDone, onceDone;

        private Quiet(ulong beforeDone, ulong onceDone) => (this.beforeDone, this.onceDone) = (beforeDone, onceDone);

        private static Quiet Forever => new(ulong.MaxValue, ulong.MaxValue);

        public static Quiet Of(Expression test, int ticksPerSecond)
        {
            var parts = test.Operands;
            var isOfConstants = test.Op == Op.Core && parts.All(it => it.Op == Op.Constant && it.Type.IsNumber);
            return !test.Type.IsNumber ? default : test.Op switch
            {
                Op.And => Of(parts[0], ticksPerSecond),
                Op.Or => Of(parts[0], ticksPerSecond).AndAlso(Of(parts[1], ticksPerSecond)),
                _ when !isOfConstants => default,
                _ => test.Core switch
                {
                    Core.HasMessage or Core.On => Forever,
                    Core.IsDone => new Quiet(ulong.MaxValue, 0),
                    Core.After when parts.Length == 1 && Timers.TicksIn(parts[0].Constant.Number, ticksPerSecond) is var ticks => new Quiet(ticks, ticks),
                    _ => default,
                },
            };
        }

        // The same for the whole search from a node.
        public static Quiet Of(Node node) => new(Of(node.EarlyExits).beforeDone, Of(node.Exits).onceDone);

        public ulong Ticks(bool isDone) => isDone ? onceDone : beforeDone;

        private static Quiet Of(Connector[] exits)
        {
            var all = Forever;
            foreach (var exit in exits)
            {
                all = exit is { IsPlain: true, Condition: { Bindings: { Length: 0 } } condition } ? all.AndAlso(condition.Quiet) : default;
            }
            return all;
        }

        private Quiet AndAlso(Quiet other) => new(Math.Min(beforeDone, other.beforeDone), Math.Min(onceDone, other.onceDone));
    }
}
