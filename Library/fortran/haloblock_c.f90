! The structs and calls of haloblock.h and arrays.c that the module haloblock stands on.
module haloblock_c
    use, intrinsic :: iso_c_binding
    implicit none

    type, bind(c) :: c_error
        integer(c_int) :: status
        character(kind=c_char) :: message(1024)
    end type

    type, bind(c) :: c_box
        integer(c_int64_t) :: lo(3), hi(3)
    end type

    type, bind(c) :: c_layout_spec
        integer(c_int64_t) :: size(3) = 0
        integer(c_int) :: ranks = 0, grid(3) = 0
        integer(c_int64_t) :: chunk(3) = 0
        integer(c_int) :: rule(3) = 0
        integer(c_int64_t) :: block_size(3) = 0
        integer(c_int) :: shift = 0
        logical(c_bool) :: z_fastest_ranks = .false.
    end type

    type, bind(c) :: c_ghosts
        integer(c_int64_t) :: radius(3) = 0
        integer(c_int) :: boundary(3) = 0
    end type

    type, bind(c) :: c_writer_options
        logical(c_bool) :: file_per_step = .false.
        integer(c_int) :: existing = 0, compression = 0, level = 0
        integer(c_int64_t) :: chunk(3) = 0
        type(c_ptr) :: attributes = c_null_ptr
        integer(c_size_t) :: attribute_count = 0
    end type

    type, bind(c) :: hblock_layout
        type(c_ptr) :: comm = c_null_ptr, handle = c_null_ptr
        type(c_ghosts) :: ghosts
    end type

    type, bind(c) :: hblock_halo
        type(hblock_layout) :: layout
        type(c_ptr) :: handle = c_null_ptr
        integer(c_int) :: type = 0, components = 0
        type(c_ptr) :: block = c_null_ptr
    end type

    interface
        integer(c_int) function c_comm_create(handle, comm, error) &
                bind(c, name="fortran_comm_create")
            import
            integer(c_int), value :: handle
            type(c_ptr) :: comm
            type(c_error) :: error
        end function
        subroutine c_comm_destroy(comm) bind(c, name="hblock_comm_destroy")
            import
            type(c_ptr) :: comm
        end subroutine
        integer(c_int) function c_comm_rank(comm) bind(c, name="hblock_comm_rank")
            import
            type(c_ptr), value :: comm
        end function
        integer(c_int) function c_comm_size(comm) bind(c, name="hblock_comm_size")
            import
            type(c_ptr), value :: comm
        end function
        integer(c_int) function c_layout_create(spec, layout, error) &
                bind(c, name="hblock_layout_create")
            import
            type(c_layout_spec), intent(in) :: spec
            type(c_ptr) :: layout
            type(c_error) :: error
        end function
        subroutine c_layout_destroy(layout) bind(c, name="hblock_layout_destroy")
            import
            type(c_ptr) :: layout
        end subroutine
        type(c_box) function c_layout_box(layout, rank, block, ghosts) &
                bind(c, name="hblock_layout_box")
            import
            type(c_ptr), value :: layout
            integer(c_int), value :: rank
            integer(c_int64_t), value :: block
            type(c_ghosts), intent(in) :: ghosts
        end function
        integer(c_int) function c_halo_create(halo, array, error) &
                bind(c, name="fortran_halo_create")
            import
            type(hblock_halo) :: halo
            type(*), intent(in) :: array(..)
            type(c_error) :: error
        end function
        integer(c_int) function c_halo_begin(halo, array, error) bind(c, name="fortran_halo_begin")
            import
            type(hblock_halo), target :: halo
            type(*), asynchronous, target :: array(..)
            type(c_error) :: error
        end function
        integer(c_int) function c_halo_end(halo, error) bind(c, name="hblock_halo_end")
            import
            type(c_ptr), value :: halo
            type(c_error) :: error
        end function
        subroutine c_halo_destroy(halo) bind(c, name="hblock_halo_destroy")
            import
            type(c_ptr) :: halo
        end subroutine
        integer(c_int) function c_writer_open(comm, name, options, writer, error) &
                bind(c, name="hblock_writer_open")
            import
            type(c_ptr), value :: comm
            character(kind=c_char), intent(in) :: name(*)
            type(c_writer_options), intent(in) :: options
            type(c_ptr) :: writer
            type(c_error) :: error
        end function
        integer(c_int) function c_writer_begin_step(writer, time, error) &
                bind(c, name="hblock_writer_begin_step")
            import
            type(c_ptr), value :: writer
            real(c_double), value :: time
            type(c_error) :: error
        end function
        integer(c_int) function c_write_field(writer, name, layout, array, origin, spacing, &
                on_cells, error) &
                bind(c, name="fortran_write_field")
            import
            type(c_ptr), value :: writer
            character(kind=c_char), intent(in) :: name(*)
            type(hblock_layout), intent(in) :: layout
            type(*), intent(in) :: array(..)
            real(c_double), intent(in), optional :: origin(3), spacing(3)
            logical(c_bool), value :: on_cells
            type(c_error) :: error
        end function
        integer(c_int) function c_write_value(writer, name, array, error) &
                bind(c, name="fortran_write_value")
            import
            type(c_ptr), value :: writer
            character(kind=c_char), intent(in) :: name(*)
            type(*), intent(in) :: array(..)
            type(c_error) :: error
        end function
        subroutine c_writer_set_sync(writer, syncs) bind(c, name="hblock_writer_set_sync")
            import
            type(c_ptr), value :: writer
            logical(c_bool), value :: syncs
        end subroutine
        integer(c_int) function c_writer_end_step(writer, error) &
                bind(c, name="hblock_writer_end_step")
            import
            type(c_ptr), value :: writer
            type(c_error) :: error
        end function
        integer(c_int) function c_writer_close(writer, error) bind(c, name="hblock_writer_close")
            import
            type(c_ptr) :: writer
            type(c_error) :: error
        end function
        integer(c_int) function c_open(comm, name, settings, file, error) bind(c, name="fortran_open")
            import
            type(c_ptr), value :: comm
            character(kind=c_char), intent(in) :: name(*), settings(*)
            type(c_ptr) :: file
            type(c_error) :: error
        end function
        subroutine c_file_close(file) bind(c, name="hblock_file_close")
            import
            type(c_ptr) :: file
        end subroutine
        integer(c_int) function c_file_step_count(file) bind(c, name="hblock_file_step_count")
            import
            type(c_ptr), value :: file
        end function
        real(c_double) function c_step_time(file, step) bind(c, name="fortran_step_time")
            import
            type(c_ptr), value :: file
            integer(c_int), value :: step
        end function
        integer(c_int) function c_field_size(file, step, name, sizes, error) &
                bind(c, name="fortran_field_size")
            import
            type(c_ptr), value :: file
            integer(c_int), value :: step
            character(kind=c_char), intent(in) :: name(*)
            integer(c_int64_t) :: sizes(4)
            type(c_error) :: error
        end function
        integer(c_int) function c_read(file, step, name, layout, array, error) &
                bind(c, name="fortran_read")
            import
            type(c_ptr), value :: file
            integer(c_int), value :: step
            character(kind=c_char), intent(in) :: name(*)
            type(hblock_layout), intent(in) :: layout
            type(*) :: array(..)
            type(c_error) :: error
        end function
    end interface
end module
