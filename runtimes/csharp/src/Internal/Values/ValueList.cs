#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections;
    using System.Collections.Generic;

    // A list that never changes, so copies share it.
    internal sealed class ValueList : IReadOnlyList<Value>
    {
        private const int MostWeight = 100_000;
        private const int MostDepth = 16;

        public static readonly ValueList Empty = new(Array.Empty<Value>(), 0, 0);

        // Its items and bytes of text at every depth, which bounds the work of printing or comparing it.
        private readonly long weight;
        private readonly int depth;

        private ValueList(Value[] items, long weight, int depth) => (Items, this.weight, this.depth) = (items, weight, depth);

        public Value[] Items { get; }

        public int Count => Items.Length;

        public Value this[int index] => Items[index];

        // The array is the list's from here on.
        public static ValueList Of(Value[] items) =>
            TryOf(items) ?? throw new Fault($"a list may hold {MostWeight} items and bytes of text, {MostDepth} levels deep");

        public static ValueList? TryOf(Value[] items)
        {
            long weight = items.Length;
            var depth = 0;
            foreach (var item in items)
            {
                weight += Unicode.ByteCount(item.Text);
                if (item.Kind == ValueKind.List)
                {
                    var inner = (ValueList)item.AsList();
                    weight += inner.weight;
                    depth = Math.Max(depth, inner.depth + 1);
                }
            }
            return items.Length == 0 ? Empty : weight > MostWeight || depth >= MostDepth ? null : new ValueList(items, weight, depth);
        }

        public IEnumerator<Value> GetEnumerator() => ((IEnumerable<Value>)Items).GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        public override string ToString() => $"[{string.Join(", ", Items)}]";
    }
}
