#nullable enable

namespace Sandtable.Internal
{
    using System.Collections.Generic;

    // How agents reach one another: groups, sending messages, and blackboards.
    internal sealed partial class Machine
    {
        public Dictionary<string, Value>? Board(string name) => state.Boards.TryGetValue(name, out var board) ? board : null;

        private Value CallSociety(Core function, in Value a, in Value b, in Value c)
        {
            var name = a.Text;
            switch (function)
            {
                case Core.GroupSize: return Group(name)?.Count ?? 0;
                case Core.MessageType: return CurrentMessage().Type;
                case Core.MessageSender: return CurrentMessage().Sender is { Number: > 0 } sender ? sender : Value.Null;
                case Core.MessageData: return CurrentMessage().Data;
                case Core.HasBoard: return Board(name) is not null;
                case Core.JoinGroup:
                    Join(name);
                    break;
                case Core.LeaveGroup:
                    Group(name)?.Remove(agent.Id.Number);
                    break;
                case Core.DestroyGroup when state.Groups.Remove(name):
                    state.Storage.Release(Storage.SizeOfName(name));
                    break;
                case Core.SendToGroup when Group(name) is { } members:
                    foreach (var member in members)
                    {
                        Deliver(state.Find(new AgentId(member)), b, c);
                    }
                    break;
                case Core.SendMessage:
                    Deliver(AgentIn(a), b, c);
                    break;
                case Core.NextMessage:
                    DropMessage();
                    break;
                case Core.CreateBoard:
                    state.CreateBoard(name);
                    break;
                case Core.DestroyBoard when Board(name) is { } board:
                    state.Storage.Release(Storage.SizeOfBoard(name, board));
                    state.Boards.Remove(name);
                    break;
                case Core.PostToBoard:
                    state.Post(name, b.Text, c);
                    break;
            }
            return Value.Null;
        }

        private List<uint>? Group(string name) => state.Groups.TryGetValue(name, out var members) ? members : null;

        private void Join(string name)
        {
            State.CheckRoom(state.Groups, name, "groups");
            if (agent.IsDestroyed)
            {
                return;
            }
            if (Group(name) is not { } members)
            {
                state.Storage.Claim(Storage.SizeOfName(name));
                members = state.Groups[name] = new();
            }
            if (members.BinarySearch(agent.Id.Number) is < 0 and var place)
            {
                members.Insert(~place, agent.Id.Number);
            }
        }

        // A full queue stops the agent that owns it, not the one that sends.
        private void Deliver(Agent? receiver, in Value type, in Value data)
        {
            var most = Code.Rules.QueueLength;
            if (receiver?.Messages.Count < most)
            {
                var message = new Message(agent.Id, type, data);
                state.Storage.Claim(Storage.SizeOf(message));
                receiver!.Messages.Enqueue(message);
            }
            else if (receiver?.Status == AgentStatus.Running)
            {
                var fault = Fault.Fatal($"{most} messages were waiting unread when {agent.Name} sent another from `{Frame.Node.Label}`");
                requests.Enqueue(new Request(receiver, Change.Stop, fault: fault.At(Frame.Node.Location)));
            }
        }
    }
}
