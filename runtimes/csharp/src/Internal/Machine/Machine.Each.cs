#nullable enable

namespace Sandtable.Internal
{
    // How an Each node goes through its list.
    internal sealed partial class Machine
    {
        // Equality in which a NaN has not changed.
        private static bool IsSame(in Value a, in Value b)
        {
            if (a.Kind != b.Kind || a.Of != b.Of || a.Items.Length != b.Items.Length)
            {
                return false;
            }
            for (var nth = 0; nth < a.Items.Length; nth++)
            {
                if (!IsSame(a.Items[nth], b.Items[nth]))
                {
                    return false;
                }
            }
            return a.Kind switch
            {
                ValueKind.List => true,
                ValueKind.Text => a.Text == b.Text,
                ValueKind.Handle => a.HandleId == b.HandleId,
                ValueKind.Vector => a.Parts.X.Equals(b.Parts.X) && a.Parts.Y.Equals(b.Parts.Y) && a.Parts.Z.Equals(b.Parts.Z),
                _ => a.Number.Equals(b.Number),
            };
        }

        // Begins a round of the list, or takes up the one that was cut short. Says whether there is an item.
        private bool BeginRound(EachStep each)
        {
            Frame.ClearEnding();
            var list = each.List.ValueOf(this);
            if (each.Resumes && HasAnItem(each) && IsSame(list, Read(each.Given)))
            {
                return true;
            }
            var order = each.Shuffles ? Shuffled((Value[])list.Items.Clone()) : list;
            HomeOf(each.Given).Write(each.Given, list);
            HomeOf(each.Order).Write(each.Order, order);
            HomeOf(each.Position).Write(each.Position, 0);
            return HasAnItem(each);
        }

        private Value Shuffled(Value[] items)
        {
            for (var last = items.Length - 1; last > 0; last--)
            {
                var other = (int)((last + 1) * Draw());
                (items[last], items[other]) = (items[other], items[last]);
            }
            return Value.ListOf(items);
        }

        // Passes the item that is under way. Says whether there is another.
        private bool Advance(EachStep each)
        {
            HomeOf(each.Position).Write(each.Position, Floats.ToInt(Read(each.Position).Number + 1));
            return HasAnItem(each);
        }

        private bool HasAnItem(EachStep each) => Floats.ToUInt(Read(each.Position).Number) < Read(each.Order).Items.Length;

        private Value Read(Slot slot) => HomeOf(slot).Read(slot);

        // Whether the running frame has a next step. An Each node whose steps take no time goes through all its items at once.
        private bool HasNextStep()
        {
            var node = Frame.Node;
            if (Frame.NextStep == node.Steps.Length && node.Each is { } each)
            {
                iteration.SpendItem();
                (Frame.NextStep, Frame.IsDone) = Advance(each) ? (node.EachAt + 1, Frame.IsDone) : (Frame.NextStep, true);
            }
            return Frame.NextStep < node.Steps.Length;
        }

        // A frame's call or lasting action has ended. An Each node goes on, unless that failed or one of its connectors waits for the outcome.
        private void EndItem(Frame ended)
        {
            if (ended.Node.Each is not { } each)
            {
                return;
            }
            var isOver = ended.HasFailed;
            foreach (var exit in ended.Node.Exits)
            {
                isOver |= exit.On is not null && exit.On == ended.Outcome;
            }
            Frame = ended;
            var hasAnother = Advance(each);
            if (!isOver && (hasAnother || each.IsForever))
            {
                (ended.Phase, ended.NextStep, ended.IsDone) = (Phase.Entered, ended.Node.EachAt + (hasAnother ? 1 : 0), false);
            }
        }
    }
}
