#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;

    internal enum JsonKind { Null, Bool, Number, Text, Array, Object }

    // A value in a JSON text. Taking it as what it is not throws a Damage.
    internal readonly struct Json
    {
        private static readonly JsonText NullText = JsonReader.Read("null").source, EmptyListText = JsonReader.Read("[]").source;

        private readonly JsonText source;
        private readonly int token;

        public Json(JsonText source, int token) => (this.source, this.token) = (source, token);

        public JsonKind Kind => source.Text[Start] switch
        {
            '"' => JsonKind.Text,
            '{' => JsonKind.Object,
            '[' => JsonKind.Array,
            'n' => JsonKind.Null,
            't' or 'f' => JsonKind.Bool,
            _ => JsonKind.Number,
        };

        public Json? OrNull => source.Text[Start] == 'n' ? null : this;

        public bool Bool => Kind == JsonKind.Bool ? source.Text[Start] == 't' : throw Misfit("true or false");

        public string Text => source.Text[Start] == '"' ? source.Content(token) : throw Misfit("a text");

        public double Float => Kind == JsonKind.Number ? NumberReader.Read(source.Text, Start, End) : throw Misfit("a number");

        // A float that is written as a text.
        public double QuotedFloat => Kind == JsonKind.Text && End > 0 ? NumberReader.Read(source.Text, Start + 1, End - 1) : NumberReader.Read(Text);

        public ulong ULong => Whole(ulong.MaxValue);

        public uint UInt => (uint)Whole(uint.MaxValue);

        public int UShort => (int)Whole(ushort.MaxValue);

        public int Index => (int)Whole(int.MaxValue);

        public int Int => source.Text[Start] == '-'
            ? (IsWhole(Start + 1, 1UL << 31, out var size) ? (int)-(long)size : throw Misfit("an int"))
            : (IsWhole(Start, int.MaxValue, out size) ? (int)size : throw Misfit("an int"));

        public AgentId Agent => new(UInt);

        // A new array. Walk goes through the items without one.
        public Json[] Items
        {
            get
            {
                var (items, count) = (new Json[Length], 0);
                foreach (var item in Walk)
                {
                    items[count++] = item;
                }
                return items;
            }
        }

        public ItemWalk Walk => source.Text[Start] == '[' ? new ItemWalk(source, token) : throw Misfit("an array");

        public FieldWalk Fields => source.Text[Start] == '{' ? new FieldWalk(source, token) : throw Misfit("an object");

        // How many items an array has.
        public int Length
        {
            get
            {
                var count = 0;
                foreach (var _ in Walk)
                {
                    count++;
                }
                return count;
            }
        }

        // One case of a choice: a bare name, or an object whose only key is the name.
        public (string Name, Json Content) Case =>
            Kind == JsonKind.Text ? (Text, new Json(NullText, 0))
            : Kind == JsonKind.Object && End > token + 1 && source.After(token + 2) == End ? (source.Content(token + 1), new Json(source, token + 2))
            : throw Misfit("a name, or an object with one field");

        private int Start => source.Tokens[token].Start;

        private int End => source.Tokens[token].End;

        public Json this[string key] => Find(key) is > 0 and var found ? new Json(source, found) : throw Missing(key);

        // An item of an array that is known to have it.
        public Json this[int position]
        {
            get
            {
                var item = token + 1;
                while (position-- > 0)
                {
                    item = source.After(item);
                }
                return new Json(source, item);
            }
        }

        public Json? Optional(string key) => Find(key) is > 0 and var found ? new Json(source, found).OrNull : null;

        // A list that an earlier version of the format lacks.
        public Json ListOrEmpty(string key) => Find(key) is > 0 and var found ? new Json(source, found) : new Json(EmptyListText, 0);

        public bool Flag(string key) => Find(key) is > 0 and var found && new Json(source, found).Bool;

        public Json Tuple(int count) => Length == count ? this : throw Misfit($"an array of {count} items");

        public T[] Each<T>(Converter<Json, T> read)
        {
            var (all, count) = (Length is > 0 and var length ? new T[length] : Array.Empty<T>(), 0);
            foreach (var item in Walk)
            {
                all[count++] = read(item);
            }
            return all;
        }

        public T[] Pairs<T>(Func<Json, Json, T> read) => Length == 0 ? Array.Empty<T>() : EachPair(read);

        // The item that this number is the position of.
        public T Among<T>(IReadOnlyList<T> all, string what) => Index < all.Count ? all[Index] : throw new Damage($"there is no {what} {this}");

        public Json Only(params string[] known)
        {
            if (Kind != JsonKind.Object)
            {
                return this;
            }
            foreach (var (key, value) in Fields)
            {
                if (Array.IndexOf(known, key) < 0 || Find(key) != value.token)
                {
                    throw new Damage($"the field `{key}` is unknown, or is there twice");
                }
            }
            return this;
        }

        // In the form in which every runtime writes it.
        public override string ToString() => WriteTo(new JsonWriter()).ToString();

        private static Damage Missing(string key) => new($"the field `{key}` is missing");

        private T[] EachPair<T>(Func<Json, Json, T> read) => Each(it => read(it.Tuple(2)[0], it[1]));

        private JsonWriter WriteTo(JsonWriter writer)
        {
            switch (Kind)
            {
                case JsonKind.Array:
                    writer.Open('[');
                    foreach (var item in Walk)
                    {
                        item.WriteTo(writer);
                    }
                    return writer.Close();
                case JsonKind.Object:
                    writer.Open('{');
                    foreach (var (key, value) in Fields)
                    {
                        value.WriteTo(writer.Key(key));
                    }
                    return writer.Close();
                default:
                    return Kind == JsonKind.Text ? writer.Text(Text) : writer.Token(source.Text.Substring(Start, End - Start));
            }
        }

        // The token of a field's value, or 0.
        private int Find(string key)
        {
            var text = source;
            var end = text.Text[Start] == '{' ? End : throw Misfit("an object");
            for (var next = token + 1; next < end; next = text.After(next + 1))
            {
                if (text.Says(next, key))
                {
                    return next + 1;
                }
            }
            return 0;
        }

        private ulong Whole(ulong most) => IsWhole(Start, most, out var number) ? number : throw Misfit($"a whole number from 0 to {NumberPrinter.Whole(most)}");

        // A double cannot hold every id, so the digits are read as they were written.
        private bool IsWhole(int start, ulong most, out ulong number)
        {
            const ulong Tenth = ulong.MaxValue / 10;
            var (text, end) = (source.Text, Kind == JsonKind.Number ? End : 0);
            for (number = 0; start < end; start++)
            {
                if (!NumberReader.IsDigit(text[start]) || number > Tenth || (number == Tenth && text[start] > '5'))
                {
                    return false;
                }
                number = number * 10 + (ulong)(text[start] - '0');
            }
            return end > 0 && number <= most;
        }

        private Damage Misfit(string wanted) => new($"`{Unicode.Prefix(ToString(), 40)}` should be {wanted}");

        public struct ItemWalk
        {
            private readonly JsonText source;
            private readonly int end;
            private int current, next;

            public ItemWalk(JsonText source, int owner) => (this.source, end, current, next) = (source, source.Tokens[owner].End, 0, owner + 1);

            public Json Current => new(source, current);

            public ItemWalk GetEnumerator() => this;

            public bool MoveNext()
            {
                (current, next) = (next, next < end ? source.After(next) : end);
                return current < end;
            }
        }

        public struct FieldWalk
        {
            private ItemWalk parts;

            public FieldWalk(JsonText source, int owner) => parts = new ItemWalk(source, owner);

            // A key is one token, just before its value.
            public (string Key, Json Value) Current => (parts.Current.source.Content(parts.Current.token - 1), parts.Current);

            public FieldWalk GetEnumerator() => this;

            public bool MoveNext() => parts.MoveNext() && parts.MoveNext();
        }
    }
}
