//! Flags that are only short for `--set`. The library reads and checks their values.

/// A set of flags, each of which sets the param of its name.
macro_rules! flags {
    ($name:ident { $($(#[$help:meta])* $flag:ident: $kind:ident $(<$inner:ident>)? $(= $value:literal)?,)* }) => {
        #[derive(Args)]
        #[group(skip)]
        pub struct $name {$(
            $(#[$help])*
            #[arg(long $(, value_name = $value, allow_hyphen_values = true)?)]
            $flag: $kind $(<$inner>)?,
        )*}

        impl $name {
            pub fn apply(&self, request: Request) -> Request {
                let flags = [$((stringify!($flag), self.$flag.typed())),*];
                let given = flags.into_iter().filter_map(|(name, text)| Some((name.replace('_', "-"), text?)));
                given.fold(request, |request, (name, text)| request.set(name, text))
            }
        }
    };
}

pub(super) use flags;

pub trait Flag {
    fn typed(&self) -> Option<String>;
}

impl Flag for bool {
    fn typed(&self) -> Option<String> {
        self.then(|| "true".into())
    }
}

impl Flag for Option<String> {
    fn typed(&self) -> Option<String> {
        self.clone()
    }
}

impl Flag for Vec<String> {
    fn typed(&self) -> Option<String> {
        (!self.is_empty()).then(|| self.join(", "))
    }
}
