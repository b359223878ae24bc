#nullable enable

namespace Sandtable.Internal
{
    using System.Collections.Generic;

    // Frames' outcomes in a snapshot.
    internal sealed class SavedOutcomes
    {
        private readonly Dictionary<FramePlace, (string? Outcome, string? Ending)> byFrame = new();

        public SavedOutcomes(Json snapshot)
        {
            foreach (var saved in snapshot.ListOrEmpty("outcomes").Walk)
            {
                byFrame[new FramePlace(saved)] = (saved.Optional("outcome")?.Text, saved.Optional("ending")?.Text);
            }
        }

        // The hash of a state leaves out a list that is empty.
        public static JsonWriter Write(JsonWriter json, State state, bool keepsAnEmptyList) => json.List("outcomes", keepsAnEmptyList, () => state.ForEachFrame((agent, lane, frame) =>
        {
            if ((frame.LastOutcome ?? frame.Ending) is not null)
            {
                json.Open('{')
                    .Key("agent").Whole(agent.Number)
                    .Key("stack").Int(lane)
                    .Key("frame").Int(frame.Depth)
                    .Key("outcome").Text(frame.LastOutcome)
                    .Key("ending").Text(frame.Ending)
                    .Close();
            }
        }));

        // For the agent's last stack, whose first frames have gone on where they were.
        public void RestoreStack(Agent agent, int survivors)
        {
            var lane = agent.Stacks.Count - 1;
            for (var depth = 0; depth < survivors; depth++)
            {
                if (byFrame.TryGetValue(new FramePlace(agent.Id, lane, depth), out var saved))
                {
                    var frame = agent.Stacks[lane][depth];
                    (frame.LastOutcome, frame.Ending) = saved;
                }
            }
        }
    }
}
