#nullable enable

namespace Sandtable.Internal
{
    using System.Linq;

    // Frames' outcomes in a snapshot.
    internal sealed class SavedOutcomes
    {
        private readonly ILookup<(uint Agent, ulong Stack), (ulong Frame, string? Outcome, string? Ending)> byStack;

        public SavedOutcomes(Json snapshot) => byStack = snapshot.ListOrEmpty("outcomes").Items.ToLookup(
            it => (it["agent"].UInt, it["stack"].ULong),
            it => (it["frame"].ULong, it.Optional("outcome")?.Text, it.Optional("ending")?.Text));

        // The hash of a state leaves out a list that is empty.
        public static JsonWriter Write(JsonWriter json, State state, bool keepsAnEmptyList)
        {
            var frames = state.Frames.Where(it => (it.Frame.LastOutcome ?? it.Frame.Ending) is not null).ToArray();
            return !keepsAnEmptyList && frames.Length == 0 ? json : json.Key("outcomes").Array(frames, it => json.Open('{')
                .Key("agent").Whole(it.Agent.Number)
                .Key("stack").Int(it.Lane)
                .Key("frame").Int(it.Frame.Depth)
                .Key("outcome").Text(it.Frame.LastOutcome)
                .Key("ending").Text(it.Frame.Ending)
                .Close());
        }

        // For the agent's last stack, whose first frames have gone on where they were.
        public void RestoreStack(Agent agent, int survivors)
        {
            var lane = agent.Stacks.Count - 1;
            foreach (var saved in byStack[(agent.Id.Number, (ulong)lane)].Where(it => it.Frame < (ulong)survivors))
            {
                var frame = agent.Stacks[lane][(int)saved.Frame];
                (frame.LastOutcome, frame.Ending) = (saved.Outcome, saved.Ending);
            }
        }
    }
}
