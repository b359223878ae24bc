#nullable enable

namespace Sandtable.Internal
{
    // A frame as a snapshot has it, before its names are looked up in the library. It is read into again for each stack.
    internal sealed class SavedFrame
    {
        // The saved name of the built-in Wait, which tells it from a host's.
        public const string BuiltInWait = "Core.Wait";

        public string Behavior = "", Node = "";
        public (string Category, string Descriptor)[] When = null!;
        public int NextStep;
        public uint Visit;
        public Phase Phase;
        public Origin Origin;
        public bool IsDone, HasFailed, HasEnteredAlways;
        public Json Variables;
        public (ActionId Id, string Name, bool IsSuspended)? Action;
        public (int Owner, string Node)? Interruption;
        public (string Node, int NextStep, bool IsDone, Fault Fault)? Caught;
        public Fault? Pending;

        public void Read(Code code, Json json)
        {
            Behavior = json["behavior"].Text;
            When = json["when"].Pairs((category, descriptor) => (category.Text, descriptor.Text));
            Node = json["node"].Text;
            NextStep = json["step"].UShort;
            Visit = json["visit"].UInt;
            Phase = (Phase)Spelling.Phases.Read(json["phase"].Text);
            Origin = (Origin)Spelling.Origins.Read(json["origin"].Text);
            (IsDone, HasFailed, HasEnteredAlways) = (json["done"].Bool, json["failed"].Bool, json["always_entered"].Bool);
            Variables = json["variables"];
            // Damage is found here, since a frame that is dropped never has its variables read.
            foreach (var (_, value) in Variables.Fields)
            {
                code.ReadValue(value);
            }
            Action = json.Optional("action") is { } action ? (new ActionId(action["id"].ULong), action["name"].Text, action["is_suspended"].Bool) : null;
            Interruption = json.Optional("interruption")?.Tuple(2) is { } pair ? (pair[0].Index, pair[1].Text) : null;
            Caught = json.Optional("caught") is { } caught ? (caught["node"].Text, caught["step"].UShort, caught["done"].Bool, ReadFault(caught["fault"])) : null;
            Pending = json.Optional("pending") is { } pending ? ReadFault(pending) : null;
        }

        public bool HasHostsAction => Action is { Name: not BuiltInWait };

        public static Fault ReadFault(Json json) => new(
            json["message"].Text,
            json.Optional("location") is { } location ? new Location(location["behavior"].Text, location["variant"].UInt, location["id"].Text) : null,
            json["is_fatal"].Bool);

        // An action past the last would share its id with a later one.
        public bool IsSound(int depth, ulong lastAction) => !(Action?.Id.Number > lastAction) && Origin switch
        {
            Origin.Handler or Origin.Aside => Interruption?.Owner < depth,
            Origin.Called => Interruption is null && depth > 0,
            Origin.Placed => Interruption is null,
            _ => false,
        };
    }
}
