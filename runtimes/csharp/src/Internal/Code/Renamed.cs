#nullable enable

namespace Sandtable.Internal
{
    using System.Collections.Generic;
    using System.Linq;

    internal enum NameKind { Behavior, Variable, Global, Type, Value, Action, Event, EventParameter, Group }

    // A declaration that has had other names.
    internal sealed class Renamed
    {
        public readonly NameKind Kind;
        // The behavior of a variable, the event of a parameter, or the enum of a value. It is empty for the other kinds.
        public readonly string Owner;
        // For a local, its variant's position in the author's behavior.
        public readonly uint? Variant;
        public readonly string Name;
        // Its earlier names, the oldest first.
        public readonly string[] Formerly;

        private Renamed(Json json)
        {
            json.Only("kind", "owner", "variant", "name", "formerly");
            Kind = (NameKind)Spelling.NameKinds.Read(json["kind"].Text);
            (Owner, Variant, Name) = (json["owner"].Text, json.Optional("variant")?.UInt, json["name"].Text);
            Formerly = json["formerly"].Each(it => it.Text);
        }

        // Every name that it has had, ending with its present one.
        public IEnumerable<string> History => Formerly.Append(Name);

        // Those of a library or a snapshot. Version 1 has none.
        public static Renamed[] ReadAll(Json owner) => owner.ListOrEmpty("renamed").Each(it => new Renamed(it));

        public void Write(JsonWriter json) => json.Open('{')
            .Key("kind").Text(Spelling.NameKinds[(int)Kind])
            .Key("owner").Text(Owner)
            .Key("variant").Whole(Variant)
            .Key("name").Text(Name)
            .Key("formerly").Array(Formerly, it => json.Text(it))
            .Close();
    }
}
