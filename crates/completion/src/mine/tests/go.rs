use super::check;

#[test]
fn names_come_from_imports_and_from_the_own_package() {
    check(
        r#"
=== go.mod
module example.com/shop // the name
=== money/v2/price.go
package price

const (
	Cent = iota
	Euro
)

var Low, High = 1, 2

type Tag struct{ Total int }

func Total() int { return 0 }
=== money/v2/export_test.go
package price

func Peek() {}
=== money/v2/price_test.go
package price_test

import . "example.com/shop/money/v2"

func a() {
	Peek() //= Peek@money/v2/export_test.go
}
=== open_linux.go
package shop

func open() {}
=== open_windows.go
package shop

func open() {}
=== make.go
//go:build ignore

package shop

func helper() {}
=== helper.go
package shop

type List[T any] struct{}

type T int

const key = 1

func helper() {}
=== till.go
package shop

import (
	"fmt"
	"example.com/shop/money/v2"
	cash "example.com/shop/money/v2"
	other "example.com/shopping/money/v2"
)

func (l *List[T]) ring(n int) { //= List@helper.go
	var own T //= own
	a := price.Total() //= Total@money/v2/price.go
	var b cash.Tag //= Tag@money/v2/price.go
	c := cash.Euro //= Euro@money/v2/price.go
	helper() //= helper@helper.go
	fmt.Println(len("helper"), b.Total) //= own
	other.Total() //= own
	open() //= out
	d := price.Low //= out
	price.Peek() //= out
	unknown() //= out
	e := map[int]int{key: 1} //= key@helper.go
	f := other.Pair{key: 1} //= out
	if helper := 1; helper > 0 { //= own
	}
	for _, price := range a {
		price.Total(1) //= own
	}
	price := price.Total() + 1 //= Total@money/v2/price.go
	price.Total(2) //= own
	helper(3) //= helper@helper.go
}
"#,
    );
}

#[test]
fn another_module_counts_if_it_is_replaced_or_in_the_workspace() {
    check(
        r#"
=== go.work
use (
	./app
	./used
)
=== app/go.mod
module x.org/app

replace y.org/lib v1.0.0 => ../fork
=== fork/go.mod
module y.org/lib
=== fork/a.go
package lib

func A() {}
=== used/go.mod
module x.org/used
=== used/b/b.go
package b

func B() {}
=== apart/go.mod
module x.org/apart
=== apart/c.go
package apart

func C() {}
=== app/main.go
package main

import (
	"x.org/apart"
	"x.org/used/b"
	"y.org/lib"
)

func main() {
	lib.A() //= A@fork/a.go
	b.B() //= B@used/b/b.go
	apart.C() //= out
}
"#,
    );
}
