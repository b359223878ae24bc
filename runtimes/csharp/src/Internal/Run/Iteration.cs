#nullable enable

namespace Sandtable.Internal
{
    // Where the evaluation is among the items of lists.
    internal sealed class Iteration
    {
        // The budget of items for one agent's tick.
        private const int MostItems = 1_000_000;

        // What `it` stands for.
        public Value Item;
        public int ItemsSpent;
        // Whether the error under way is that of an empty list, which only makes a condition false.
        public bool HasMetAnEmptyList;

        public void SpendItem()
        {
            if (ItemsSpent == MostItems)
            {
                throw Spent();
            }
            ItemsSpent++;
        }

        public void TurnTo(in Value item)
        {
            SpendItem();
            Item = item;
        }

        private static Fault Spent() => Fault.Fatal($"this went through more than {MostItems} items of lists in one tick");
    }
}
