#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;

    internal enum JsonKind { Null, Bool, Number, Text, Array, Object }

    // A parsed JSON value. Taking it as what it is not throws a Damage.
    internal sealed class Json
    {
        public static readonly Json Null = new(JsonKind.Null, "null");

        public readonly JsonKind Kind;
        // A text's content, or else the token as it was written, since a double cannot hold every id.
        private readonly string token;
        private readonly Json[] items;
        private readonly string[] keys;

        public Json(JsonKind kind, string token = "", Json[]? items = null, string[]? keys = null) =>
            (Kind, this.token, this.items, this.keys) = (kind, token, items ?? Array.Empty<Json>(), keys ?? Array.Empty<string>());

        public Json? OrNull => Kind == JsonKind.Null ? null : this;

        public bool Bool => Require(JsonKind.Bool, "true or false").token == "true";

        public string Text => Require(JsonKind.Text, "a text").token;

        public double Float => NumberReader.Read(Require(JsonKind.Number, "a number").token);

        public ulong ULong => Whole(ulong.MaxValue);

        public uint UInt => (uint)Whole(uint.MaxValue);

        public int UShort => (int)Whole(ushort.MaxValue);

        public int Index => (int)Whole(int.MaxValue);

        public int Int => Kind == JsonKind.Number && int.TryParse(token, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out var number)
            ? number
            : throw Misfit("an int");

        public AgentId Agent => new(UInt);

        public Json[] Items => Require(JsonKind.Array, "an array").items;

        public IEnumerable<(string Key, Json Value)> Fields => Require(JsonKind.Object, "an object").keys.Select((key, nth) => (key, items[nth]));

        // One case of a choice: a bare name, or an object whose only key is the name.
        public (string Name, Json Content) Case =>
            Kind == JsonKind.Text ? (token, Null) : keys.Length == 1 ? (keys[0], items[0]) : throw Misfit("a name, or an object with one field");

        public Json this[string key] => Find(key) ?? throw new Damage($"the field `{key}` is missing");

        public Json? Optional(string key) => Find(key)?.OrNull;

        // A list that an earlier version of the format lacks.
        public Json ListOrEmpty(string key) => Find(key) ?? new Json(JsonKind.Array);

        public bool Flag(string key) => Find(key)?.Bool ?? false;

        public Json[] Tuple(int count) => Items.Length == count ? items : throw Misfit($"an array of {count} items");

        public T[] Each<T>(Converter<Json, T> read) => Array.ConvertAll(Items, read);

        public T[] Pairs<T>(Func<Json, Json, T> read) => Each(it => read(it.Tuple(2)[0], it.items[1]));

        // The item that this number is the position of.
        public T Among<T>(IReadOnlyList<T> all, string what) => Index < all.Count ? all[Index] : throw new Damage($"there is no {what} {token}");

        public Json Only(params string[] known)
        {
            for (var nth = 0; nth < keys.Length; nth++)
            {
                if (Array.IndexOf(known, keys[nth]) < 0 || Array.IndexOf(keys, keys[nth]) < nth)
                {
                    throw new Damage($"the field `{keys[nth]}` is unknown, or is there twice");
                }
            }
            return this;
        }

        // In the form in which every runtime writes it.
        public override string ToString() => WriteTo(new JsonWriter()).ToString();

        private JsonWriter WriteTo(JsonWriter writer)
        {
            if (Kind is not (JsonKind.Array or JsonKind.Object))
            {
                return Kind == JsonKind.Text ? writer.Text(token) : writer.Token(token);
            }
            writer.Open(Kind == JsonKind.Array ? '[' : '{');
            for (var nth = 0; nth < items.Length; nth++)
            {
                items[nth].WriteTo(Kind == JsonKind.Array ? writer : writer.Key(keys[nth]));
            }
            return writer.Close();
        }

        private Json? Find(string key) => Array.IndexOf(Require(JsonKind.Object, "an object").keys, key) is >= 0 and var nth ? items[nth] : null;

        private ulong Whole(ulong most) =>
            Kind == JsonKind.Number && ulong.TryParse(token, NumberStyles.None, CultureInfo.InvariantCulture, out var number) && number <= most
                ? number
                : throw Misfit($"a whole number from 0 to {NumberPrinter.Whole(most)}");

        private Json Require(JsonKind kind, string wanted) => Kind == kind ? this : throw Misfit(wanted);

        private Damage Misfit(string wanted) => new($"`{Unicode.Prefix(ToString(), 40)}` should be {wanted}");
    }
}
