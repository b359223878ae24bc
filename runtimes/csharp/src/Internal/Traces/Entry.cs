#nullable enable

namespace Sandtable.Internal
{
    using System;

    // Those up to State are what the game told the runtime. The others are what the runtime asked, with the answer.
    internal enum EntryKind { Spawn, Set, Send, Do, Reload, Despawn, Halt, Tick, State, Call, Start, Poll, Cancel, Suspend, Resume, Created, Destroyed }

    // What an entry of the kind Do carries out.
    internal enum Command { SendMessage, SetShared, Post, SetBehavior, PushBehavior, StartParallel, StopParallel, SetFrequency, SetPriority, TickAgent, Place }

    // One line of a trace, after the first.
    internal sealed class Entry
    {
        public readonly EntryKind Kind;
        public readonly int LineNumber;
        // Without white space, as a recorder would write it.
        public readonly string Line;
        private readonly Json content;

        public Entry(Json json, int lineNumber)
        {
            (Kind, content) = ((EntryKind)Spelling.Entries.Read(json.Case.Name), json.Case.Content);
            (LineNumber, Line) = (lineNumber, json.ToString());
            // Whatever a player will take from it is taken once now, so that damage is found on reading.
            _ = Kind switch
            {
                EntryKind.Spawn => Spawn(Code.Empty),
                EntryKind.Set => Setting(Code.Empty),
                EntryKind.Send => Sending(Code.Empty),
                EntryKind.Despawn or EntryKind.Halt or EntryKind.Destroyed => Agent,
                EntryKind.Tick => content.ULong,
                EntryKind.State or EntryKind.Reload => Text,
                EntryKind.Do => Doing(Code.Empty),
                EntryKind.Call => Answer(Code.Empty),
                EntryKind.Start => StartError,
                EntryKind.Poll => Progress,
                _ => (object?)content.Tuple(2),
            };
        }

        public AgentId Agent => content.Agent;

        public string Text => content.Text;

        public string? StartError => content.Tuple(5)[4].OrNull?.Text;

        public Progress Progress => (Progress)Spelling.Progresses.Read(content.Tuple(3)[2].Text);

        public (Value Value, string? Error) Answer(Code code) => content.Tuple(4)[3].Case switch
        {
            ("Ok", var value) => (code.ReadValue(value), null),
            ("Err", var error) => (Value.Null, error.Text),
            _ => throw new Damage("an answer is neither `Ok` nor `Err`"),
        };

        public (AgentId Agent, string Name, Value Value) Setting(Code code) =>
            (content.Tuple(3)[0].Agent, content.Items[1].Text, code.ReadValue(content.Items[2]));

        public (Value To, string Event, Value[] Arguments) Sending(Code code) =>
            (code.ReadValue(content.Tuple(3)[0]), content.Items[1].Text, content.Items[2].Each(it => code.ReadValue(it)));

        public (Command Command, Value[] Given) Doing(Code code) =>
            ((Command)Spelling.Commands.Read(content.Tuple(2)[0].Text), content.Items[1].Each(it => code.ReadValue(it)));

        public Spawn Spawn(Code code)
        {
            content.Only("behavior", "arguments", "name", "individual", "globals", "frequency", "priority");
            var spawn = new Spawn(content["behavior"].Text)
            {
                Name = content.Optional("name")?.Text,
                Individual = content.Optional("individual")?.Tuple(2) is { } pair ? (pair[0].Text, pair[1].UInt) : null,
                Frequency = content["frequency"].Int,
                Priority = content["priority"].Int,
            };
            foreach (var argument in content["arguments"].Items)
            {
                spawn.Arguments.Add(code.ReadValue(argument));
            }
            spawn.Globals.AddRange(content["globals"].Pairs((name, value) => (name.Text, code.ReadValue(value))));
            return spawn;
        }
    }
}
